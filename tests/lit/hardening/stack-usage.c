// -fstack-usage writes the size of each frame beside the object, in GCC's format.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %cc -O2 -fno-pic -g -fstack-usage -c %s -o object.o && FileCheck %s --strict-whitespace < object.su
// RUN: %cc -O2 -fno-pic -fstack-usage -S %s && FileCheck %s --strict-whitespace < stack-usage.su
// RUN: %cc -O2 -fno-pic -S %s -o - | diff - stack-usage.s
// RUN: %cc -O0 -fstack-usage -c %s -o plain.o && FileCheck %s --check-prefix=PLACE < plain.su
// RUN: %cc -O2 -flto -fstack-usage -fPIC -shared %s -o library.so
// PLACE: stack-usage.c:{{[1-9][0-9]*}}:0:leaf
// RUN: %cc -fstack-usage -fno-stack-usage -c %s -o none.o && not test -e none.su
void use(char *);

// CHECK: stack-usage.c:[[@LINE+1]]:0:leaf	0	static
int leaf(int x)
{
    return x + 1;
}

// The outgoing arguments take 16 bytes, and $ra with its padding takes 8.
// CHECK-NEXT: stack-usage.c:[[@LINE+1]]:0:fixed	1024	static
void fixed(void)
{
    char bytes[1000];
    use(bytes);
}

// CHECK-NEXT: stack-usage.c:[[@LINE+1]]:0:variable	24	dynamic
void variable(int size)
{
    char bytes[size];
    use(bytes);
}
