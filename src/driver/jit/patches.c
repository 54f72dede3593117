/* The public functions that patch compiled code.
 *
 * An emulator must be able to cut off stale code whatever else has gone wrong, so these work in a context that has
 * failed.  They allocate nothing, and report their own errors without leaving through the guard. */
#include <errno.h>

#include "driver/jit/code.h"
#include "jit/patch.h"
#include "jit/stubs.h"

static const hilo_range failure;

static void complain(const hilo_code *code, jit_point_kind kind, uint32_t index, const char *cause)
{
    static const char *const names[] = {
        [POINT_EXIT] = "exit", [POINT_CALLEE] = "callee", [POINT_COUNTER] = "counter", [POINT_CONSTANT] = "constant"};
    context_note_error(code->jit->context, "error: %s %u %s", names[kind], index, cause);
}

static void complain_of_memory(const hilo_code *code)
{
    context_note_error(code->jit->context, "error: cannot write executable memory: %s", strerror(errno));
}

/* Returns NULL if the code is NULL or has no such point. */
static const jit_point *find_point(const hilo_code *code, jit_point_kind kind, uint32_t index)
{
    if (!code)
        return NULL;
    if (index < code->first_points[kind + 1] - code->first_points[kind])
        return &code->points[code->first_points[kind] + index];
    complain(code, kind, index, "is not in this code");
    return NULL;
}

/* Why a point cannot be given an address, or NULL. */
static const char *objection(const jit_patch *patch, uint64_t address)
{
    if (!jit_is_intact(patch))
        return "has been overwritten";
    if (patch->point->kind == POINT_COUNTER && address % patch->point->size)
        return "needs an address that is a multiple of 8";
    return jit_is_address(patch->target, address) ? NULL : "needs an address of 32 bits";
}

/* The offset of a block's code within the block, which is not zero if the code needs a large alignment. */
static size_t lead_of(const hilo_code *code)
{
    return (size_t)(code->part.bytes - jit_block_code(&code->block));
}

/* Prepares a patch that will name an address.  Unless this returns false, finish_patch must follow. */
static bool start_patch(jit_patch *patch, const hilo_code *code, jit_point_kind kind, uint32_t index, uint64_t address)
{
    const jit_point *point = find_point(code, kind, index);
    if (!point)
        return false;
    *patch = (jit_patch){&code->target, code->part, point, code->sites + point->first_site};
    const char *cause = objection(patch, address);
    if (cause) {
        complain(code, kind, index, cause);
        return false;
    }
    if (!code->block.chunk)
        return true;
    uint8_t *writable = jit_block_begin_write(&code->block);
    if (writable)
        patch->code.bytes = writable + lead_of(code);
    else
        complain_of_memory(code);
    return writable != NULL;
}

static hilo_range finish_patch(const hilo_code *code, jit_span span)
{
    if (code->block.chunk && !jit_block_end_write(&code->block, lead_of(code) + span.start, lead_of(code) + span.end)) {
        complain_of_memory(code);
        return failure;
    }
    return (hilo_range){code->part.address + span.start, span.end - span.start};
}

/* Only hilo's own code is known not to need its address in $t9. */
static bool is_own_code(const hilo_code *code, uint64_t address)
{
    return code->block.chunk && jit_pool_find(&code->jit->pool, address);
}

hilo_range hilo_chain(hilo_code *code, hilo_exit exit, uint64_t target)
{
    jit_patch patch;
    if (!start_patch(&patch, code, POINT_EXIT, exit.index, target))
        return failure;
    /* Nothing is known of the addresses around an image, and an exit usually leads to another translated block. */
    if (jit_reaches(&patch, target) && (!code->block.chunk || is_own_code(code, target)))
        return finish_patch(code, jit_redirect(&patch, target));
    uint32_t stub = patch.point->offset + jit_return_size(patch.target);
    return finish_patch(code, jit_redirect_indirectly(&patch, stub, target, code->part.address + stub));
}

hilo_range hilo_unchain(hilo_code *code, hilo_exit exit)
{
    jit_patch patch;
    if (!start_patch(&patch, code, POINT_EXIT, exit.index, 0))
        return failure;
    return finish_patch(code, jit_redirect(&patch, code->part.address + patch.point->offset));
}

hilo_range hilo_set_callee(hilo_code *code, hilo_callee callee, uint64_t target)
{
    jit_patch patch;
    if (!start_patch(&patch, code, POINT_CALLEE, callee.index, target))
        return failure;
    /* The stub follows in any case, since the code may have taken its address. */
    uint32_t stub = patch.point->offset;
    bool is_direct = jit_reaches(&patch, target) && is_own_code(code, target);
    return finish_patch(code,
                        jit_redirect_indirectly(&patch, stub, target, is_direct ? target : code->part.address + stub));
}

hilo_range hilo_place_counter(hilo_code *code, hilo_counter counter, uint64_t address)
{
    jit_patch patch;
    if (!start_patch(&patch, code, POINT_COUNTER, counter.index, address))
        return failure;
    return finish_patch(code, jit_redirect(&patch, address));
}

hilo_range hilo_set_constant(hilo_code *code, hilo_constant constant, int64_t value)
{
    const jit_point *point = find_point(code, POINT_CONSTANT, constant.index);
    if (!point)
        return failure;
    jit_store_whole(code->data.bytes + point->offset, (uint64_t)value, point->size, code->target.big_endian);
    return (hilo_range){code->data.address + point->offset, point->size};
}
