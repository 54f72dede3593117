/* A bare-metal program for the Malta board: it multiplies and divides while timer interrupts break in. */
#include <stdint.h>

enum { STATUS_ENABLE = 1, STATUS_TIMER = 1 << 15, STATUS_BOOT_VECTORS = 1 << 22, CAUSE_OWN_VECTOR = 1 << 23 };
enum { TICK = 20000, TICKS_WANTED = 100 };

#define COUNT "$9"
#define COMPARE "$11"
#define STATUS "$12"
#define CAUSE "$13"
#define EXCEPTION_BASE "$15, 1"
#define READ(name, variable) __asm__ volatile("mfc0 %0, " name : "=r"(variable))
#define WRITE(name, value) __asm__ volatile("mtc0 %z0, " name "\n\tehb" : : "Jr"(value) : "memory")

extern char vectors[];
static volatile uint32_t ticks, noise = 1;

static void print(const char *text)
{
    enum { LINE_STATUS = 5, READY = 0x20 };
    volatile uint8_t *uart = (volatile uint8_t *)0xb80003f8;
    for (; *text; text++) {
        while (!(uart[LINE_STATUS] & READY))
            continue;
        *uart = (uint8_t)*text;
    }
}

/* Writing Compare also acknowledges the interrupt. */
static __attribute__((noinline)) void schedule_tick(void)
{
    uint32_t now;
    READ(COUNT, now);
    WRITE(COMPARE, now + TICK);
}

/* hilo saves all that this changes, HI and LO included, and returns with `eret`. */
__attribute__((interrupt("vector=hw5"), section(".interrupt"))) void on_timer(void)
{
    ticks++;
    noise = noise * 1103515245 / (ticks | 1) + 12345;
    schedule_tick();
}

static __attribute__((noinline)) uint32_t checksum(uint32_t seed)
{
    uint64_t sum = seed;
    for (uint32_t i = 1; i < 5000; i++)
        sum = (uint64_t)(uint32_t)sum * 2654435761U + (uint32_t)(sum >> 32) % i;
    return (uint32_t)sum;
}

/* Holds a value in HI and LO until an interrupt has come and gone. */
static uint64_t through_interrupt(uint64_t value)
{
    uint32_t before, now;
    __asm__ volatile("lw %1, %3\n"
                     "1:\tlw %2, %3\n\t"
                     "beq %1, %2, 1b"
                     : "+x"(value), "=&r"(before), "=&r"(now)
                     : "m"(ticks));
    return value;
}

void run(void)
{
    static volatile uint32_t seed = 7;
    uint32_t expected = checksum(seed);
    WRITE(STATUS, STATUS_BOOT_VECTORS);
    WRITE(EXCEPTION_BASE, vectors);
    WRITE(CAUSE, CAUSE_OWN_VECTOR);
    schedule_tick();
    WRITE(STATUS, STATUS_TIMER | STATUS_ENABLE);

    int is_intact = 1;
    while (ticks < TICKS_WANTED) {
        is_intact &= checksum(seed) == expected;
        is_intact &= through_interrupt(0x0123456789abcdef) == 0x0123456789abcdef;
    }
    WRITE(STATUS, 0);
    print(is_intact ? "100 interrupts left the program intact\n" : "an interrupt changed a register\n");

    enum { RESET = 0x42 };
    *(volatile uint32_t *)0xbf000500 = RESET;
}

__attribute__((naked)) void start(void)
{
    __asm__("la $sp, stack_top\n\t"
            "la $gp, _gp\n\t"
            "jal run\n"
            "1:\tb 1b");
}
