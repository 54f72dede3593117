// -fpatchable-function-entry=N,M puts M nops before a function and the rest at its entry, and lists the first of them.
// The set-up of $gp must allow for the nops, and the linker must drop the entry of a function that it discards.
// DEFINE: %{flags} = -O2 -fpatchable-function-entry=5,3 -ffunction-sections -Wl,--gc-sections %s -o %t
// RUN: %cc %{flags} && %qemu %t
// RUN: %cc %{flags} -save-temps=obj && %qemu %t
// RUN: %cc %{flags} -mips16 && %qemu %t
// RUN: %cc -O2 -fpatchable-function-entry=2 -mmicromips -S %s -o - | grep "%%hi(_gp_disp+4)"
// RUN: hilo cc --target=mips64-linux-gnuabi64 %{flags} -static && qemu-mips64 %t
// RUN: %cc -O2 -fpatchable-function-entry=2 -S %s -o - | FileCheck %s
// CHECK-LABEL: {{^}}read_seed:
// CHECK-COUNT-2: nop
// CHECK-NEXT:  lui $gp, %hi(_gp_disp+8)
// CHECK:       .section __patchable_function_entries,"awo",@progbits,.text
#include <stdint.h>

#ifdef __mips16
typedef uint16_t instruction;
enum { NOP = 0x6500 };
#else
typedef uint32_t instruction;
enum { NOP = 0 };
#endif

extern const uintptr_t __start___patchable_function_entries[], __stop___patchable_function_entries[];
int seed = 42;

__attribute__((noinline)) int read_seed(void)
{
    return seed;
}

int main(void)
{
    const uintptr_t *entries = __start___patchable_function_entries;
    if (__stop___patchable_function_entries - entries != 2 || read_seed() != 42)
        return 1;
    const instruction *first = (const instruction *)(entries[0] & ~1);
    for (int i = 0; i < 5; i++)
        if (first[i] != NOP)
            return 2;
    return first[5] == NOP || (uintptr_t)(first + 3) != ((uintptr_t)read_seed & ~1);
}
