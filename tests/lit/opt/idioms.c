// Everyday C gets its short forms.
// RUN: hilo cc --target=mipsel-linux-gnu -O2 -fno-pic -mno-abicalls -S %s -o - | FileCheck %s
// RUN: hilo cc --target=mipsel-linux-gnu -O2 -fno-jump-tables -S %s -o - | FileCheck %s --check-prefix=NO-TABLES
#include <string.h>

// CHECK-LABEL: counts_down:
// CHECK: j memset
void counts_down(int *p, int n)
{
    while (n--)
        *p++ = 0;
}

// CHECK-LABEL: up_to_end:
// CHECK: j memset
void up_to_end(char *p, const char *end)
{
    while (p < end)
        *p++ = ' ';
}

// CHECK-LABEL: all_but_last:
// CHECK: j memset
void all_but_last(short *p, int n)
{
    for (int i = 0; i < n - 1; i++)
        p[i] = -1;
}

// CHECK-LABEL: chooses:
// CHECK: %hi(.Lswitch.table
// CHECK: lb $2
// NO-TABLES-LABEL: chooses:
// NO-TABLES-NOT: switch.table
int chooses(int key)
{
    switch (key) {
    case 0: return 5;
    case 1: return 9;
    case 2: return 11;
    case 4: return 100;
    default: return -1;
    }
}

// CHECK-LABEL: is_even:
// CHECK-NOT: sra
// CHECK: andi {{.*}}, 1
int is_even(int number)
{
    return number % 2 == 0;
}

// CHECK-LABEL: distance:
// CHECK-NOT: mfhi
// CHECK: mul $2
long distance(int (*from)[3], int (*to)[3])
{
    return to - from;
}

// CHECK-LABEL: has_magic:
// CHECK-NOT: memcmp
// CHECK: lwl
int has_magic(const char *bytes)
{
    return memcmp(bytes, "RIFF", 4) == 0;
}

struct fields {
    unsigned a : 3, b : 5, c : 1, d : 7;
};

// CHECK-LABEL: sets_fields:
// CHECK: andi
// CHECK-NOT: andi
// CHECK: .end sets_fields
void sets_fields(struct fields *fields)
{
    fields->a = 1;
    fields->b = 2;
    fields->c = 0;
}

// CHECK-LABEL: both_flags:
// CHECK: andi {{.*}}, 5
// CHECK-NOT: andi
// CHECK: .end both_flags
void both_flags(unsigned flags, void (*act)(void))
{
    if ((flags & 1) && !(flags & 4))
        act();
}

// CHECK-LABEL: is_empty:
// CHECK-NOT: strlen
// CHECK: lbu
int is_empty(const char *text)
{
    return strlen(text) == 0;
}

// CHECK-LABEL: device:
// CHECK: lui [[BASE:\$[0-9]+]], 49024
// CHECK-DAG: 16([[BASE]])
// CHECK-DAG: -4([[BASE]])
void device(int value)
{
    *(volatile int *)0xbf800010 = value;
    *(volatile int *)0xbf7ffffc = value;
}
