/* The pass `replace-loops` removes a loop that has no effect and ends, and turns one that only fills or copies an array
 * into a call of memset or memcpy. */
#include "analysis/alias.h"
#include "opt/debug.h"
#include "opt/loop/counter.h"
#include "opt/loop/loops.h"
#include "opt/passes.h"

typedef struct replacer {
    opt_function *owner;
    ir_function *ir;
    const loop_shape *loop;
    ir_cursor cursor; /* in the preheader */
} replacer;

/* An access that moves up through an array, one element in each round. */
typedef struct stride {
    const ir_node *access;
    loop_counter counter;
    ir_value step_node; /* the INDEX that follows the counter, or NONE if the counter is the address itself */
    int32_t offset;
} stride;

/* By loop: whether a value that it makes is used after it. */
static bool *find_loops_with_results(const opt_function *owner)
{
    const cfg *graph = &owner->graph;
    bool *has_result = NEW_ARRAY(owner->brief, bool, graph->loop_count);
    for (uint32_t block = 0; block < graph->block_count; block++) {
        FOR_EACH_NODE (value, owner->ir, block) {
            FOR_EACH_OPERAND (operand, owner->ir, value) {
                uint32_t home = ir_node_at(owner->ir, *operand)->block;
                if (home != NONE)
                    has_result[graph->blocks[home].loop] |= !cfg_loop_contains(graph, graph->blocks[home].loop, block);
            }
        }
    }
    return has_result;
}

static bool surely_ends(const replacer *self)
{
    loop_counter counter;
    if (self->owner->summary.attributes & IR_MUST_PROGRESS)
        return true;
    if (!loop_find_tested_counter(self->owner, self->loop->header, &counter))
        return false;
    /* An odd step visits every number, so it fails any test that some number fails. */
    bool is_strict =
        counter.goes_on != IR_LE && counter.goes_on != IR_GE && counter.goes_on != IR_ULE && counter.goes_on != IR_UGE;
    return counter.never_wraps || ((counter.step & 1) && is_strict);
}

/* Returns how many nodes have effects, and sets `last` to one of them. */
static unsigned count_effects(const replacer *self, ir_value *last)
{
    unsigned count = 0;
    FOR_EACH (const uint32_t, block, self->loop->blocks) {
        count += *block != self->loop->header && opt_heads_cycle(self->owner, *block) ? 2 : 0;
        FOR_EACH_NODE (value, self->ir, *block) {
            const ir_node *node = ir_node_at(self->ir, value);
            if (has_effect(self->ir, node) && node->op != IR_JUMP && node->op != IR_BRANCH && node->op != IR_SWITCH) {
                count++;
                *last = value;
            }
        }
    }
    return count;
}

static bool find_stride(const replacer *self, ir_value value, int64_t size, stride *found)
{
    *found = (stride){.access = ir_node_at(self->ir, value), .step_node = NONE};
    ir_value address = found->access->a;
    const ir_node *node = ir_node_at(self->ir, address);
    if (node->op == IR_OFFSET) {
        found->offset = (int32_t)node->c;
        node = ir_node_at(self->ir, address = node->a);
    }
    int64_t scale = 1;
    if (node->op == IR_INDEX && !loop_holds(self->owner, self->loop, node->a)) {
        found->step_node = address;
        scale = (int32_t)node->c;
        node = ir_node_at(self->ir, address = node->b);
    }
    if (!is_plain_access(found->access) || node->op != IR_PHI || node->block != self->loop->header ||
        !loop_find_counter(self->owner, address, &found->counter))
        return false;
    return fits_signed(found->counter.step, 32) && found->counter.step * scale == size &&
           (found->counter.never_wraps || node->type == opt_address_type(self->owner));
}

static ir_value first_address(replacer *self, const stride *walk)
{
    ir_value address = walk->counter.start;
    if (walk->step_node != NONE) {
        ir_node index = *ir_node_at(self->ir, walk->step_node);
        index.b = walk->counter.start;
        address = ir_emit(&self->cursor, index);
    }
    return ir_emit_offset(&self->cursor, address, walk->offset);
}

/* The byte that a stored value repeats, or NONE. */
static ir_value repeated_byte(const replacer *self, ir_value value)
{
    const ir_node *node = ir_node_at(self->ir, value);
    if (node->type == TYPE_I8)
        return loop_holds(self->owner, self->loop, value) ? NONE : value;
    uint64_t bits = (uint64_t)ir_constant_of(node);
    if (node->op != IR_CONSTANT ||
        ((bits ^ (uint8_t)bits * (UINT64_MAX / UINT8_MAX)) & low_mask(type_width(node->type))))
        return NONE;
    return ir_integer(self->ir, TYPE_I8, (int64_t)bits);
}

static bool are_separate_objects(const replacer *self, const ir_node *store, const ir_node *load)
{
    const ir_module *module = self->owner->module;
    memory_span spans[] = {alias_span(module, self->ir, store->a, 0), alias_span(module, self->ir, load->a, 0)};
    spans[0].base = spans[1].base = NONE;
    return !alias_may_overlap(module, &spans[0], &spans[1]);
}

/* A module that defines one of the routines may build it from any of its own functions, which must then not call it. */
static bool may_call(const opt_function *owner, const char *name)
{
    static const library_routine routines[] = {LIBRARY_MEMSET, LIBRARY_MEMCPY, LIBRARY_MEMMOVE};
    for (size_t i = 0; i < COUNT_OF(routines); i++) {
        uint32_t symbol = library_find(owner->module, routines[i]);
        if (symbol != NONE && ir_symbol_at(owner->module, symbol)->is_defined)
            return false;
    }
    return library_is_allowed(owner->symbol, name) && !ir_property_of(owner->symbol, "no-loop-idioms");
}

/* The bytes that a loop covers whose counter steps to its limit. */
static ir_value covered_bytes(replacer *self, const loop_counter *counter, int64_t size)
{
    ir_value distance =
        ir_emit_resize(&self->cursor, opt_address_type(self->owner), loop_emit_distance(&self->cursor, counter));
    return ir_emit_with_constant(&self->cursor, IR_MUL, distance, size / (int64_t)loop_stride(counter));
}

static void call_routine(replacer *self, const stride *to, const stride *from, ir_value byte, ir_value bytes)
{
    uint32_t alignments[] = {to->access->alignment, from ? from->access->alignment : 0};
    ir_value arguments[] = {NONE, byte, bytes, ir_integer(self->ir, TYPE_I1, 0)};
    arguments[BLOCK_DESTINATION] = first_address(self, to);
    arguments[BLOCK_SOURCE] = from ? first_address(self, from) : byte;
    ir_node call = opt_intrinsic_call(self->owner, from ? LIBRARY_LLVM_MEMCPY : LIBRARY_LLVM_MEMSET, TYPE_VOID,
                                      arguments, COUNT_OF(arguments));
    for (unsigned i = 0; i < COUNT_OF(alignments); i++)
        ir_call_of(self->ir, &call)->arguments[i].flags |= alignments[i] << PASS_ALIGNMENT_SHIFT;
    ir_emit(&self->cursor, call);
}

/* Does the work of the loop's one store in the preheader, if it can. */
static bool replace_store(replacer *self, ir_value value)
{
    ir_node store = *ir_node_at(self->ir, value);
    loop_counter counter;
    stride to;
    stride from;
    if (store.op != IR_STORE || self->loop->blocks.count > 1 || type_is_aggregate(ir_type_of(self->ir, store.b)))
        return false;
    ir_node stored = *ir_node_at(self->ir, store.b);
    int64_t size = type_bits(stored.type) / 8;
    if (type_bits(stored.type) % 8 || !loop_find_tested_counter(self->owner, self->loop->header, &counter) ||
        counter.goes_on != IR_NE || (loop_stride(&counter) != 1 && counter.step != size) ||
        !find_stride(self, value, size, &to))
        return false;
    /* A narrow counter that comes back to its start has made more rounds than its distance tells. */
    if (!counter.never_wraps && type_width(ir_type_of(self->ir, counter.phi)) < 8 * self->owner->module->pointer_size)
        return false;
    bool copies = stored.op == IR_LOAD && loop_holds(self->owner, self->loop, store.b) &&
                  find_stride(self, store.b, size, &from) && are_separate_objects(self, &store, &stored);
    ir_value byte = copies ? NONE : repeated_byte(self, store.b);
    if ((!copies && byte == NONE) || !may_call(self->owner, copies ? "memcpy" : "memset"))
        return false;
    to.access = &store;
    from.access = &stored;
    self->cursor = (ir_cursor){self->ir, self->loop->preheader, store.location};
    ir_value jump = ir_reopen(self->ir, self->loop->preheader);
    call_routine(self, &to, copies ? &from : NULL, byte, covered_bytes(self, &counter, size));
    ir_append(self->ir, self->loop->preheader, jump);
    return true;
}

static void bypass(const replacer *self)
{
    const cfg_edge *exit = &self->loop->exits.items[0];
    opt_share_inputs(self->owner, exit, self->loop->preheader);
    FOR_EACH (const uint32_t, block, self->loop->blocks)
        opt_pass_bindings_on(self->owner, *block, exit->to);
    ir_successors(self->ir, self->loop->preheader)[0] = exit->to;
}

static bool replace_innermost(opt_function *owner)
{
    loop_shapes loops = loop_prepare(owner, false);
    if (!loops.count)
        return false;
    opt_find_escapes(owner);
    const bool *has_result = find_loops_with_results(owner);
    bool has_changed = false;
    FOR_EACH (const loop_shape, loop, loops) {
        replacer self = {.owner = owner, .ir = owner->ir, .loop = loop};
        ir_value effect = NONE;
        if (!loop->is_innermost || loop->exits.count != 1 || has_result[loop->number])
            continue;
        unsigned count = count_effects(&self, &effect);
        if (count ? count == 1 && replace_store(&self, effect) : surely_ends(&self)) {
            bypass(&self);
            has_changed = true;
        }
    }
    return opt_finish_pass(owner, has_changed);
}

void opt_replace_loops(opt_function *self)
{
    enum { DEEPEST_NEST = 4 };
    for (unsigned depth = 0; depth < DEEPEST_NEST && replace_innermost(self); depth++)
        opt_skip_empty_blocks(self);
}
