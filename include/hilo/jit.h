/* The JIT compiles into memory: either this process's, where the code can be run, or an image of another machine's.
 *
 * Addresses are 64-bit numbers, since the machine that runs the code need not be the one that makes it. */
#ifndef HILO_JIT_H
#define HILO_JIT_H

#include <hilo/builder.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The owner of executable memory. */
typedef struct hilo_jit hilo_jit;
/* One module's code and data, linked and ready to run. */
typedef struct hilo_code hilo_code;

/* Gives the address of a symbol that a module uses but does not define, or 0 if there is none.  It is also asked for
 * the routines of libc and libgcc that compiled code calls, such as memcpy and __divdi3; hilo/runtime.h has a resolver
 * that knows those.  Of this library's other functions it may call only hilo_code_address. */
typedef uint64_t hilo_resolver(void *user, const char *name);

/* Flags of a JIT. */
enum {
    HILO_JIT_GDB = 1 << 0,  /* tells gdb of each function's name and frame */
    HILO_JIT_PERF = 1 << 1, /* appends each function to /tmp/perf-PID.map */
    /* Exceptions and backtrace() pass through code that is registered with the unwinder.  By default that is the code
     * of every module without direct exits. */
    HILO_JIT_UNWIND = 1 << 2,   /* registers all code */
    HILO_JIT_NO_UNWIND = 1 << 3 /* registers none */
};

/* Makes a JIT.  The resolver may be NULL. */
HILO_API hilo_jit *hilo_jit_create(hilo_context *context, hilo_resolver *resolver, void *user, unsigned flags);

/* Frees a JIT and all its code, before its context does.  Accepts NULL. */
HILO_API void hilo_jit_destroy(hilo_jit *jit);

/* Compiles a module for this process.  What the options leave open is chosen to suit the process, and a module that
 * does not suit its ABI, byte order, FP mode, NaNs or processor is refused.  The code outlives the module.  Returns
 * NULL on failure, as do the next three. */
HILO_API hilo_code *hilo_jit_compile(hilo_jit *jit, hilo_module *module);

/* Compiles a module into an image that runs at an address, on any host. */
HILO_API hilo_code *hilo_jit_compile_at(hilo_jit *jit, hilo_module *module, uint64_t address);

/* Compiles LLVM bitcode or text for this process, as hilo_compile does into an object. */
HILO_API hilo_code *hilo_jit_compile_ir(hilo_jit *jit, const hilo_options *options, const char *name, hilo_bytes input);

/* Compiles LLVM bitcode or text into an image that runs at an address. */
HILO_API hilo_code *hilo_jit_compile_ir_at(hilo_jit *jit, const hilo_options *options, const char *name,
                                           hilo_bytes input, uint64_t address);

/* Frees code, which nothing may run or be chained to any more.  Accepts NULL. */
HILO_API void hilo_code_free(hilo_code *code);

/* The address of a function or of data that is not local, or 0.  For a function with an event check it is the entry
 * past the check. */
HILO_API uint64_t hilo_code_address(const hilo_code *code, const char *name);

/* A function of unknown type, to be cast to its real one. */
typedef void hilo_entry(void);

/* hilo_code_address as a pointer to a function of this process, or NULL. */
HILO_API hilo_entry *hilo_code_function(const hilo_code *code, const char *name);

/* An image's bytes, with its data, as they are after any patches.  For code in this process, the executable part. */
HILO_API hilo_bytes hilo_code_bytes(const hilo_code *code);

/* Positions lead from an address in the code back to a place in the client's own program, such as the address of a
 * guest instruction or an offset in bytecode. */

/* Gives a position to the operations that are added to the function from now on. */
HILO_API void hilo_set_position(hilo_function *function, uint64_t position);

/* The code in this process that holds an address, or NULL.  This function and the next may be called from a signal
 * handler, and beside a thread that compiles or patches, but not beside one that frees the JIT's code. */
HILO_API hilo_code *hilo_jit_find(const hilo_jit *jit, uint64_t address);

/* Finds the position of the instruction at an address, and returns false if it has none.  For a fault, pass the program
 * counter from the signal's context.  For a call, pass its return address minus 1. */
HILO_API bool hilo_code_position(const hilo_code *code, uint64_t address, uint64_t *position);

/* Binary translation.
 *
 * A translated block is a function that returns an integer or pointer to a dispatcher.  Blocks that are chained
 * together have one signature.  hilo_tail_call is an indirect exit. */

/* Makes a variable that is a general register, such as "s0", and so keeps its value from one function to the next.
 * The module's options must reserve it with -ffixed-REG.  Its type is an integer or pointer that fits. */
HILO_API hilo_variable hilo_pin(hilo_function *function, hilo_type type, const char *reg);

/* The integer type that fills a general register, which on n32 is wider than a pointer. */
HILO_API hilo_type hilo_register_type(const hilo_module *module);

/* The handles of things that can be patched.  Each kind is numbered from 0 within its module. */
typedef struct hilo_exit {
    uint32_t index;
} hilo_exit;
typedef struct hilo_counter {
    uint32_t index;
} hilo_counter;
typedef struct hilo_callee {
    uint32_t index;
} hilo_callee;
typedef struct hilo_constant {
    uint32_t index;
} hilo_constant;

/* Ends the block with a direct exit.  Unchained, it returns `result`; chained, it is a tail call with the arguments. */
HILO_API hilo_exit hilo_direct_exit(hilo_function *function, const hilo_value *arguments, size_t count, int64_t result);

/* Gives the function a second entry, under another name, that first decrements the 32-bit counter at an offset from a
 * pinned pointer, and returns `result` instead if that is then negative. */
HILO_API void hilo_event_check(hilo_function *function, const char *entry, hilo_variable state, int16_t offset,
                               int64_t result);

/* Adds 1, not atomically, to a 64-bit counter whose address is patched in later.  Until then the count is lost. */
HILO_API hilo_counter hilo_count(hilo_function *function);

/* The address of a function that can be replaced later, for hilo_call or hilo_tail_call.  At first it is the symbol
 * `first`.  The handle for hilo_set_callee is stored in `*callee`. */
HILO_API hilo_value hilo_patchable_callee(hilo_function *function, const char *first, hilo_callee *callee);

/* An integer or pointer whose value can be replaced later, and is `first` until then.  The code reads it anew each time
 * that it passes this point.  The handle for hilo_set_constant is stored in `*constant`. */
HILO_API hilo_value hilo_patchable_constant(hilo_function *function, hilo_type type, int64_t first,
                                            hilo_constant *constant);

/* Patches.  They work even while the context has an error.
 *
 * Each returns the addresses that it has written, for which caches are already flushed if the code is in this process.
 * The range is empty on failure, and may be empty if the optimiser has found the patched place unreachable.  A patch
 * fails, changing nothing, unless the instructions that it replaces are the ones that hilo last put there. */
typedef struct hilo_range {
    uint64_t address, size;
} hilo_range;

/* Sends an exit to an address, whether or not it is chained already.  This is safe while other threads run the code. */
HILO_API hilo_range hilo_chain(hilo_code *code, hilo_exit exit, uint64_t target);

/* Makes an exit return, whether or not it is chained.  This is safe while other threads run the code, though one that
 * has already taken the exit still reaches the old target. */
HILO_API hilo_range hilo_unchain(hilo_code *code, hilo_exit exit);

/* Replaces a patchable callee.  This is safe while other threads run the code. */
HILO_API hilo_range hilo_set_callee(hilo_code *code, hilo_callee callee, uint64_t target);

/* Replaces a patchable constant, cutting the value to its type.  This is safe while other threads run the code, unless
 * the type is wider than a register. */
HILO_API hilo_range hilo_set_constant(hilo_code *code, hilo_constant constant, int64_t value);

/* Gives a counter its address, which is aligned to 8 bytes.  Safe only while no thread runs the function. */
HILO_API hilo_range hilo_place_counter(hilo_code *code, hilo_counter counter, uint64_t address);

#ifdef __cplusplus
}
#endif

#endif
