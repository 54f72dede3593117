/* The optimiser's passes.  driver/passes.def gives their order, and each file says what its pass does.
 *
 * Sweeps take most of the time, so a pass ends with one only if what follows depends on it. */
#ifndef HILO_OPT_PASSES_H
#define HILO_OPT_PASSES_H

#include "opt/function.h"

void opt_import(opt_function *self);
void opt_simplify(opt_function *self);
/* One round of that pass.  Returns whether another would find much more. */
bool opt_sweep(opt_function *owner);
/* Says that no more inlining follows, and so answers `llvm.is.constant` and `llvm.objectsize` for good. */
void opt_answer_questions(opt_function *self);
void opt_promote(opt_function *self);
void opt_share_tables(opt_function *self);
void opt_inline(opt_function *self);
void opt_inline_forced(opt_function *self);
void opt_thread_jumps(opt_function *self);
void opt_skip_empty_blocks(opt_function *self);
void opt_restore_branches(opt_function *self);
void opt_make_selects(opt_function *self);
void opt_move_loads(opt_function *self);
void opt_inline_square_roots(opt_function *self);
void opt_thread_paths(opt_function *self);
void opt_shape_counters(opt_function *self);
void opt_shorten_divisions(opt_function *self);
void opt_hoist_common_code(opt_function *self);
void opt_merge_blocks(opt_function *self);
void opt_remove_dead_stores(opt_function *self);
void opt_merge_stores(opt_function *self);
void opt_loop_recursion(opt_function *self);
void opt_mark_tail_calls(opt_function *self);
void opt_summarise(opt_function *self);

void opt_rotate_loops(opt_function *self);
void opt_hoist(opt_function *self);
void opt_unroll_loops(opt_function *self);
void opt_unroll_pairs(opt_function *self);
void opt_replace_loops(opt_function *self);

void opt_survey(optimiser *self);
void opt_classify_variables(optimiser *self);
void opt_drop_parameters(optimiser *self);
void opt_merge_functions(optimiser *self);
void opt_make_lookup_tables(optimiser *owner);
void opt_pack_strings(optimiser *self);
void opt_export(optimiser *self);
/* This adds symbols that the optimiser does not know, so it must come last. */
void opt_outline(optimiser *owner);

/* For the end of a pass whose changes can wait for a later sweep. */
static inline bool opt_finish_lazily(opt_function *self, bool has_changed)
{
    if (has_changed)
        opt_changed(self);
    return has_changed;
}

/* For the end of a pass that may have edited the function. */
static inline bool opt_finish_pass(opt_function *self, bool has_changed)
{
    if (has_changed) {
        opt_changed(self);
        opt_simplify(self);
    }
    return has_changed;
}

#endif
