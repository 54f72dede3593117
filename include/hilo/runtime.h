/* A resolver for the routines that code from hilo's JIT may call without naming them: memcpy and its kin, the C
 * library's mathematics, libgcc's arithmetic, and the atomic operations that the processor lacks.
 *
 * Pass hilo_resolve_runtime to hilo_jit_create, or end your own resolver with a call of it.  It is defined in this
 * header so that only the programs that use it must be linked with -lm and -latomic.  On a machine that is not MIPS it
 * knows no routine. */
#ifndef HILO_RUNTIME_H
#define HILO_RUNTIME_H

#include <hilo/jit.h>

#include <string.h>

#ifdef __mips__

/* clang-format off */
#define HILO_MATH(X, name) X(name##f) X(name) X(name##l)

/* libgcc's routines for one floating-point mode and one integer mode. */
#define HILO_CONVERSIONS(X, f, i) X(__fix##f##i) X(__fixuns##f##i) X(__float##i##f) X(__floatun##i##f)
#define HILO_DIVISIONS(X, i) X(__div##i##3) X(__udiv##i##3) X(__mod##i##3) X(__umod##i##3)
#define HILO_FLOAT_MODE(X, f) \
    X(__add##f##3) X(__sub##f##3) X(__mul##f##3) X(__div##f##3) X(__powi##f##2) \
    X(__eq##f##2) X(__gt##f##2) X(__ge##f##2) X(__lt##f##2) X(__le##f##2) X(__unord##f##2) \
    HILO_CONVERSIONS(X, f, si) HILO_CONVERSIONS(X, f, di)
#define HILO_ATOMICS(X, size) X(__atomic_load_##size) X(__atomic_store_##size) X(__atomic_compare_exchange_##size)

#ifdef __mips64
#define HILO_ABI_ROUTINES(X) \
    HILO_DIVISIONS(X, ti) HILO_ATOMICS(X, 16) HILO_FLOAT_MODE(X, tf) \
    HILO_CONVERSIONS(X, sf, ti) HILO_CONVERSIONS(X, df, ti) HILO_CONVERSIONS(X, tf, ti) \
    X(__extendsftf2) X(__extenddftf2) X(__trunctfsf2) X(__trunctfdf2)
#else
#define HILO_ABI_ROUTINES(X) HILO_DIVISIONS(X, di)
#endif

#ifdef __GLIBC__
#define HILO_GLIBC_ROUTINES(X) HILO_MATH(X, roundeven)
#else
#define HILO_GLIBC_ROUTINES(X)
#endif

#define HILO_ROUTINES(X) \
    X(memcpy) X(memmove) X(memset) X(_Unwind_Resume) X(__stack_chk_fail) X(__stack_chk_guard) \
    X(_flush_cache) X(__clear_cache) \
    X(__atomic_compare_exchange_1) X(__atomic_compare_exchange_2) X(__atomic_compare_exchange_4) HILO_ATOMICS(X, 8) \
    X(__sync_val_compare_and_swap_1) X(__sync_val_compare_and_swap_2) X(__sync_val_compare_and_swap_4) \
    X(__sync_synchronize) HILO_FLOAT_MODE(X, sf) HILO_FLOAT_MODE(X, df) X(__extendsfdf2) X(__truncdfsf2) \
    HILO_MATH(X, fmod) HILO_MATH(X, sqrt) HILO_MATH(X, fma) HILO_MATH(X, ldexp) HILO_MATH(X, frexp) \
    HILO_MATH(X, modf) HILO_MATH(X, lround) HILO_MATH(X, llround) HILO_MATH(X, lrint) HILO_MATH(X, llrint) \
    HILO_MATH(X, floor) HILO_MATH(X, ceil) HILO_MATH(X, trunc) HILO_MATH(X, rint) HILO_MATH(X, nearbyint) \
    HILO_MATH(X, round) HILO_MATH(X, sin) HILO_MATH(X, cos) HILO_MATH(X, tan) HILO_MATH(X, asin) \
    HILO_MATH(X, acos) HILO_MATH(X, atan) HILO_MATH(X, atan2) HILO_MATH(X, sinh) HILO_MATH(X, cosh) \
    HILO_MATH(X, tanh) HILO_MATH(X, pow) HILO_MATH(X, exp) HILO_MATH(X, exp2) HILO_MATH(X, exp10) \
    HILO_MATH(X, log) HILO_MATH(X, log2) HILO_MATH(X, log10) \
    HILO_ABI_ROUTINES(X) HILO_GLIBC_ROUTINES(X)
/* clang-format on */

/* Each is declared under another name, so that its real type does not matter. */
#define HILO_DECLARE_ROUTINE(name) extern void hilo_routine_##name(void) __asm__(#name);
HILO_ROUTINES(HILO_DECLARE_ROUTINE)
#undef HILO_DECLARE_ROUTINE

#endif

/* A hilo_resolver that gives the address of such a routine in this process, or 0 for any other name. */
static inline uint64_t hilo_resolve_runtime(void *user, const char *name)
{
    (void)user;
    (void)name;
#ifdef __mips__
#define HILO_LIST_ROUTINE(name) {#name, hilo_routine_##name},
    static const struct {
        const char *name;
        hilo_entry *address;
    } routines[] = {HILO_ROUTINES(HILO_LIST_ROUTINE)};
#undef HILO_LIST_ROUTINE
    for (size_t i = 0; i < sizeof routines / sizeof routines[0]; i++) {
        if (strcmp(name, routines[i].name) == 0)
            return (uintptr_t)routines[i].address;
    }
#endif
    return 0;
}

#undef HILO_MATH
#undef HILO_CONVERSIONS
#undef HILO_DIVISIONS
#undef HILO_FLOAT_MODE
#undef HILO_ATOMICS
#undef HILO_ABI_ROUTINES
#undef HILO_GLIBC_ROUTINES
#undef HILO_ROUTINES

#endif
