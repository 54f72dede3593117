/* The program that the debugger is shown. */
struct point {
    int x, y;
};

enum colour { RED = -1, GREEN, BLUE };

struct shape {
    const char *name;
    struct point corners[2];
    enum colour colour;
    unsigned filled : 1, layer : 5;
    union {
        double scale;
        long long bits;
    };
};

struct shape box = {"box", {{1, 2}, {4, 6}}, RED, 1, 17, {2.5}};
static volatile int observed;

__attribute__((noinline)) void observe(int value)
{
    observed += value;
}

static inline __attribute__((always_inline)) int area(const struct shape *shape, int margin)
{
    int width = shape->corners[1].x - shape->corners[0].x + margin;
    observe(width);
    return width * (shape->corners[1].y - shape->corners[0].y) + margin + shape->layer;
}

__attribute__((noinline)) long long measure(struct shape *shape, short count, long long start, double factor)
{
    static int calls;
    struct point last = shape->corners[1];
    long long total = start;
    calls++;
    for (int i = 0; i < count; i++) {
        int part = area(shape, i);
        total += part;
#ifdef WITH_ASSEMBLY
        __asm__ volatile("nop\n\tnop\n\tnop" : : : "memory");
#endif
    }
    observe(100);
    return total + last.x * last.y + (int)factor + count + start + calls;
}

int main(void)
{
    return measure(&box, 3, 1LL << 40, 1.5) == 0;
}
