// What Linux does in nearly every function costs no more code than it must.
// RUN: %cc -Os -G0 -mno-abicalls -fno-pic -fno-strict-aliasing -ftrivial-auto-var-init=zero -S %s -o - | FileCheck %s
//
// A kernel for release 6 has soft float and inline assembly, which both hilo's assembler and GNU's must take.
// DEFINE: %{r6} = -march=mips32r6 -msoft-float -mno-abicalls -fno-pic
// RUN: %cc -Os %{r6} -c %s -o %t.o && llvm-readelf -A %t.o | grep 'FP ABI: Soft float'
// RUN: %cc -Os %{r6} -S %s -o %t.s && mipsel-linux-gnu-gcc %{r6} -c %t.s -o %t.o

register int *thread __asm__("$28");
void other(void *);

// A global register variable is used where it is, but not across a call, which may change it.
// CHECK-LABEL: {{^}}read_thread:
// CHECK-NOT:   move
// CHECK:       lw $2, 4($gp)
int read_thread(void)
{
    return thread[1];
}

// CHECK-LABEL: {{^}}keep_thread:
// CHECK:       {{move|sw}} {{.*}}$gp
// CHECK:       jr $ra
// CHECK-NOT:   $gp
int keep_thread(void)
{
    int *before = thread;
    other(0);
    return before[1];
}

// The two halves of a "+m" operand share their base register.
// CHECK-LABEL: {{^}}update:
// CHECK-NOT:   move
// CHECK:       ll {{\$[0-9]+}}, 0($4)
// CHECK:       sc {{\$[0-9]+}}, 0($4)
void update(int *counter)
{
    int old;
    __asm__ volatile("1: ll %0, %2\n\taddiu %0, %0, 1\n\tsc %0, %1\n\tbeqz %0, 1b"
                     : "=&r"(old), "=m"(*counter)
                     : "m"(*counter));
}

// Clearing a structure is needless when every member is then set.
// CHECK-LABEL: {{^}}initialise:
// CHECK-NOT:   {{memset|\$zero}}
// CHECK:       jal other
void initialise(int a)
{
    struct {
        int words[7];
    } state = {{a, a, a, a, a, a, a}};
    other(&state);
}

// A long piece of assembly counts for what it is, so its function is called and not copied.
// CHECK-LABEL: {{^}}thrice:
// CHECK-COUNT-3: {{j|jal}} settle
static void settle(void)
{
    __asm__ volatile(".set push; ssnop; ssnop; ssnop; ssnop\n1: ssnop; ssnop; ssnop; ehb; .set pop");
}

void thrice(void)
{
    settle();
    settle();
    settle();
}

// A static function makes tail calls too.
// CHECK-LABEL: {{^}}relay:
// CHECK:       j other
static __attribute__((noinline)) void relay(int *item)
{
    other(item + 1);
}

void use_relay(int *item)
{
    relay(item);
    *item = 0;
}

// U-Boot takes an operand that must be a constant from a table, and counts on the loop being unrolled.
// CHECK-LABEL: {{^}}flush_lines:
// CHECK:       cache 21,
// CHECK:       cache 16,
void flush_lines(char *line, char *end)
{
    const unsigned operations[] = {21, 16};
    for (; line <= end; line += 32)
        for (unsigned i = 0; i < 2; i++)
            __asm__ volatile("cache %0, 0(%1)" : : "i"(operations[i]), "r"(line) : "memory");
}

// Wrappers are named after their instructions, or after macros that stand for those.  That keeps no copy of them.
// CHECK-LABEL: {{^}}wrappers:
// CHECK:       ehb
// CHECK:       barrier 4
// CHECK-NOT:   {{^(ehb|barrier):}}
static inline void ehb(void)
{
    __asm__ volatile("1: ehb");
}

static inline __attribute__((always_inline)) void barrier(int kind)
{
    __asm__ volatile(".macro barrier kind\n\tsync \\kind\n.endm\n\tbarrier %0\n.purgem barrier" : : "i"(kind));
}

void wrappers(void)
{
    ehb();
    barrier(4);
}
