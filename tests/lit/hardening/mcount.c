// Linux's ftrace overwrites the call of _mcount at fixed distances from its relocation, so each sequence is GCC's.
// DEFINE: %{kernel} = -O2 -pg -G0 -mno-abicalls -fno-pic -msoft-float -Xllc -verify-machineinstrs -S %s -o -
// DEFINE: %{o32-cc} = hilo cc --target=mipsel-linux-gnu %{kernel}
// DEFINE: %{n64-cc} = hilo cc --target=mips64el-linux-gnuabi64 -msym32 %{kernel}
// RUN: %{o32-cc} | FileCheck %s --check-prefixes=CHECK,NEAR32
// RUN: %{o32-cc} -mlong-calls -mmcount-ra-address | FileCheck %s --check-prefixes=CHECK,FAR32
// RUN: %{n64-cc} | FileCheck %s --check-prefixes=CHECK,NEAR64
// RUN: %{n64-cc} -mlong-calls -mmcount-ra-address | FileCheck %s --check-prefixes=CHECK,FAR64

// CHECK-LABEL: leaf:
// CHECK-NOT:   $fp
// NEAR32:      move $1, $ra
// NEAR32-NEXT: jal _mcount
// NEAR32-NEXT: addiu $sp, $sp, -8
// FAR32:       lui $3, %hi(_mcount)
// FAR32-NEXT:  addiu $3, $3, %lo(_mcount)
// FAR32-NEXT:  move $1, $ra
// FAR32-NEXT:  move $12, $zero
// FAR32-NEXT:  jalr {{.*}}$3
// FAR32-NEXT:  addiu $sp, $sp, -8
// NEAR64:      move $1, $ra
// NEAR64-NEXT: jal _mcount
// NEAR64-NEXT: nop
// FAR64:       lui $3, %hi(_mcount)
// FAR64-NEXT:  daddiu $3, $3, %lo(_mcount)
// FAR64-NEXT:  move $1, $ra
// FAR64-NEXT:  jalr {{.*}}$3
// FAR64-NEXT:  move $12, $zero
int leaf(int x)
{
    return 2 * x;
}

// The graph tracer replaces the saved $ra, so the frame opens on every path, and before the call.
// CHECK-LABEL: caller:
// FAR32:       sw $ra, [[PLACE:[0-9]+]]($sp)
// FAR32:       move $1, $ra
// FAR32-NEXT:  addiu $12, $sp, [[PLACE]]
// FAR64:       sd $ra, [[PLACE:[0-9]+]]($sp)
// FAR64:       jalr {{.*}}$3
// FAR64-NEXT:  daddiu {{.*}}, $sp, [[PLACE]]
int other(int);
int caller(int x)
{
    return x ? other(x) + 1 : 0;
}

// _mcount preserves only the ABI's argument registers, so even a static function takes its fifth word on the stack.
// CHECK-LABEL: fifth:
// NEAR32:      jal _mcount
// NEAR32:      lw $2, 16($sp)
static __attribute__((noinline, used)) int fifth(int a, int b, int c, int d, int e)
{
    return e;
}
