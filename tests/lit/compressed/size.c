// The forms that make MIPS16 code small.
// RUN: %cc -Os -mips16 -msoft-float -fno-pic -S %s -o - | FileCheck %s
// RUN: %cc -Os -mips16 -msoft-float -fno-pic -mcode-readable=pcrel -S %s -o - | FileCheck %s --check-prefix=HIDDEN

int use(int value);
int show(const char *text);
void fill(char *buffer);

// CHECK-LABEL: {{^}}dispatch:
// CHECK:       la ${{[0-9]+}}, [[TABLE:.L.*]]
// CHECK:       lh
// CHECK:       [[TABLE]]:
// CHECK-NEXT:  .half {{.*}}-[[TABLE]]
// HIDDEN-NOT:  .half
// HIDDEN:      .section .rodata
int dispatch(int choice, const int *items)
{
    switch (choice) {
    case 0: return items[0] + 1;
    case 1: return use(items[1]);
    case 2: return items[2] * 3;
    case 3: return items[3] ^ items[0];
    case 4: return -items[4];
    case 5: return items[5] >> 2;
    case 6: return show((const char *)items);
    case 7: return items[7] | items[1];
    default: return 0;
    }
}

// CHECK-LABEL: {{^}}choose:
// CHECK-NOT:   xor
// CHECK:       {{beqz|bnez}}
// CHECK:       .end choose
const char *choose(int flag)
{
    return flag ? "yes" : "no";
}

// CHECK-LABEL: {{^}}keep_arguments:
// CHECK:       save $4-$7,
// CHECK-NOT:   sw $7
// CHECK:       jal use
int keep_arguments(int a, int b, int c, int d)
{
    use(0);
    return use(use(use(use(a) + b) + c) + d) + a + b + c + d;
}

// CHECK-LABEL: {{^}}grow:
// CHECK:       move $17, $sp
// CHECK:       move $sp, $17
void grow(unsigned size)
{
    fill(__builtin_alloca(size));
}

// The first call starts a word.
// CHECK-LABEL: {{^}}greet:
// CHECK:       jal show
// CHECK-NEXT:  lw $4,
void greet(const char **text)
{
    *text = 0;
    *(volatile char *)text;
    show("hello");
}

struct __attribute__((packed)) packet {
    char kind;
    int source, destination, length, check;
};

// CHECK-LABEL: {{^}}check:
// CHECK-NOT:   lbu
// CHECK-COUNT-4: jal outlined.load.i32
// CHECK-LABEL: {{^}}in_own_section:
// CHECK-NOT:   jal
// CHECK:       .end in_own_section
// CHECK-LABEL: {{^}}outlined.load.i32:
// CHECK-COUNT-4: lbu
int check(const struct packet *packet)
{
    return packet->source + packet->destination + packet->length + packet->check;
}

__attribute__((section(".ram"))) int in_own_section(const struct packet *packet)
{
    return packet->length;
}
