/* Checks and rewrites the instructions and cells of patch points. */
#include "jit/patch.h"

#include <stdatomic.h>

#include "jit/stubs.h"

bool jit_is_intact(const jit_patch *patch)
{
    for (uint32_t i = 0; i < patch->point->site_count; i++) {
        const jit_site *site = &patch->sites[i];
        if (load_integer(patch->code.bytes + site->offset, STUB_WORD, patch->target->big_endian) != site->word)
            return false;
    }
    return true;
}

static int64_t site_value(const jit_patch *patch, const jit_site *site, uint64_t address)
{
    uint64_t place = obj_reloc_has(site->type, TRAIT_PC) ? patch->code.address + site->offset : 0;
    return (int64_t)(address + (uint64_t)(int64_t)site->addend - place);
}

bool jit_reaches(const jit_patch *patch, uint64_t address)
{
    for (uint32_t i = 0; i < patch->point->site_count; i++) {
        const jit_site *site = &patch->sites[i];
        const reloc_info *info = &obj_reloc_table[site->type];
        if (info->traits & TRAIT_JUMP && !jit_is_in_region(patch->code.address + site->offset, address))
            return false;
        if (info->traits & TRAIT_BRANCH &&
            (address % STUB_WORD || !fits_signed(site_value(patch, site, address), info->bits + info->shift)))
            return false;
    }
    return true;
}

jit_span jit_redirect(const jit_patch *patch, uint64_t address)
{
    jit_span span = {patch->point->site_count ? UINT32_MAX : 0, 0};
    for (uint32_t i = 0; i < patch->point->site_count; i++) {
        jit_site *site = &patch->sites[i];
        uint32_t field = (uint32_t)low_mask(obj_reloc_table[site->type].bits);
        site->word =
            (site->word & ~field) | ((uint32_t)obj_reloc_part(site->type, site_value(patch, site, address)) & field);
        jit_store_whole(patch->code.bytes + site->offset, site->word, STUB_WORD, patch->target->big_endian);
        span.start = MIN(span.start, site->offset);
        span.end = MAX(span.end, site->offset + STUB_WORD);
    }
    return span;
}

jit_span jit_redirect_indirectly(const jit_patch *patch, uint32_t stub, uint64_t address, uint64_t through)
{
    unsigned size = target_pointer_size(patch->target);
    uint32_t cell = stub + jit_indirect_jump_size(patch->target) - size;
    jit_store_whole(patch->code.bytes + cell, address, size, patch->target->big_endian);
    atomic_thread_fence(memory_order_release);
    jit_span sites = jit_redirect(patch, through);
    return (jit_span){sites.end ? MIN(sites.start, cell) : cell, MAX(sites.end, cell + size)};
}

void jit_store_whole(uint8_t *place, uint64_t value, unsigned size, bool big_endian)
{
    union {
        uint8_t bytes[sizeof(uint64_t)];
        uint16_t half;
        uint32_t word;
        uint64_t whole;
    } stored = {0};
    store_integer(stored.bytes, value, size, big_endian);
    switch (size) {
    case sizeof stored.half: *(volatile uint16_t *)(void *)place = stored.half; break;
    case sizeof stored.word: *(volatile uint32_t *)(void *)place = stored.word; break;
    case sizeof stored.whole: *(volatile uint64_t *)(void *)place = stored.whole; break;
    default: *(volatile uint8_t *)place = stored.bytes[0];
    }
}
