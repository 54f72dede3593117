// Under -mno-explicit-relocs, the relocations for %hi and %lo alternate, as the PlayStation 2's I/O processor needs.
//
// DEFINE: %{repeats} = llvm-objdump -r %t.o | grep -Eo 'HI16|LO16' | uniq -d
// RUN: hilo cc --target=mipsel-ps2-irx -O2 -G0 -c %s -o %t.o && %{repeats} | grep LO16
// RUN: hilo cc --target=mipsel-ps2-irx -O2 -G0 -mno-explicit-relocs -c %s -o %t.o && %{repeats} | count 0
// RUN: hilo cc --target=mipsel-ps2-irx -O2 -G0 -mno-explicit-relocs -S %s -o - | hilo as -EL -o %t.o
// RUN: %{repeats} | count 0
// RUN: %cc -O2 -g -fno-pic -mno-explicit-relocs %s -o %t && %qemu %t

volatile int counter;
volatile long long total;

int main(int count, char **arguments)
{
    counter += count;
    total += counter;
    return counter != 1 || total != 1 || !arguments;
}
