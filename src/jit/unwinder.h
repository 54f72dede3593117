/* Registers the frames of code in this process with the unwinder, which C++ exceptions and backtrace() use. */
#ifndef HILO_JIT_UNWINDER_H
#define HILO_JIT_UNWINDER_H

typedef struct jit_unwind_entry {
    const void *frames; /* an .eh_frame section that ends with a zero word, or NULL */
    void *room[8];      /* for libgcc's `struct object`; this is the size that its start-up files reserve */
} jit_unwind_entry;

/* The entry must stay where it is between these two calls. */
void jit_unwinder_register(jit_unwind_entry *entry);
void jit_unwinder_unregister(jit_unwind_entry *entry);

#endif
