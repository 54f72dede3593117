/* The two calls of libgcc that unwinder.h wraps.  Code runs in this process only on MIPS, so elsewhere the library does
 * not depend on them.  Unlike __register_frame, they allocate nothing and so cannot fail. */
#include "jit/unwinder.h"

#ifdef __mips__

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void __register_frame_info(const void *frames, void *room);
void *__deregister_frame_info(const void *frames);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

void jit_unwinder_register(jit_unwind_entry *entry)
{
    __register_frame_info(entry->frames, (void *)entry->room);
}

void jit_unwinder_unregister(jit_unwind_entry *entry)
{
    __deregister_frame_info(entry->frames);
}

#else

void jit_unwinder_register(jit_unwind_entry *entry)
{
    (void)entry;
}

void jit_unwinder_unregister(jit_unwind_entry *entry)
{
    (void)entry;
}

#endif
