/* Reads a module of LLVM IR, as bitcode or as text, into hilo's own IR.  No part of LLVM is used. */
#ifndef HILO_LLVM_LLVM_H
#define HILO_LLVM_LLVM_H

#include "base/thread_pool.h"
#include "ir/module.h"

/* Sets the module's sizes, `big_endian` and `is_for_optimiser`, or fails.  It is called once, before any type is laid
 * out, when the module has its triple, data layout and `target_abi`, each of which may be absent, and no symbol yet. */
typedef void llvm_target_chooser(ir_module *module, void *data);

/* Reads and checks a whole module, or fails the arena's guard.  Bodies live in the thread pool's kept arenas.  The
 * module may point into `file_name` and `input`, which must outlive it. */
ir_module *llvm_read(arena *arena, thread_pool *pool, const char *file_name, hilo_bytes input,
                     llvm_target_chooser *choose, void *data);

#endif
