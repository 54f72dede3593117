#include "jit/patch.h"

#include "jit/stubs.h"

bool jit_is_intact(const jit_patch *patch)
{
    for (uint32_t i = 0; i < patch->point->site_count; i++) {
        const jit_site *site = &patch->sites[i];
        if (load_integer(patch->code->bytes + site->offset, STUB_WORD, patch->target->big_endian) != site->word)
            return false;
    }
    return true;
}

static int64_t site_value(const jit_patch *patch, const jit_site *site, uint64_t address)
{
    uint64_t place = obj_reloc_has(site->type, TRAIT_PC) ? patch->code->address + site->offset : 0;
    return (int64_t)(address + (uint64_t)(int64_t)site->addend - place);
}

bool jit_reaches(const jit_patch *patch, uint64_t address)
{
    for (uint32_t i = 0; i < patch->point->site_count; i++) {
        const jit_site *site = &patch->sites[i];
        const reloc_info *info = &obj_reloc_table[site->type];
        if (info->traits & TRAIT_JUMP && !jit_is_in_region(patch->code->address + site->offset, address))
            return false;
        if (info->traits & TRAIT_BRANCH &&
            (address % STUB_WORD || !fits_signed(site_value(patch, site, address), info->bits + info->shift)))
            return false;
    }
    return true;
}

jit_span jit_redirect(const jit_patch *patch, uint64_t address)
{
    bool big_endian = patch->target->big_endian;
    jit_span span = {patch->point->site_count ? UINT32_MAX : 0, 0};
    for (uint32_t i = 0; i < patch->point->site_count; i++) {
        jit_site *site = &patch->sites[i];
        uint32_t field = (uint32_t)low_mask(obj_reloc_table[site->type].bits);
        site->word =
            (site->word & ~field) | ((uint32_t)obj_reloc_part(site->type, site_value(patch, site, address)) & field);
        uint32_t stored;
        store_integer((uint8_t *)&stored, site->word, STUB_WORD, big_endian);
        *(volatile uint32_t *)(void *)(patch->code->bytes + site->offset) = stored;
        span.start = MIN(span.start, site->offset);
        span.end = MAX(span.end, site->offset + STUB_WORD);
    }
    return span;
}

jit_span jit_aim_far_jump(const jit_patch *patch, uint64_t address)
{
    uint32_t start = patch->point->stub + jit_return_size(patch->target);
    jit_put_far_jump(&(jit_pen){patch->target, patch->code->bytes + start, patch->code->address + start}, address);
    return (jit_span){start, start + jit_far_jump_size(patch->target)};
}
