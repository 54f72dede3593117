/* Bit tests, counts and doubleword products, without a C library.  The exit status is the line of the first failure. */
typedef unsigned long long u64;
#define CHECK(...)                                                                                                     \
    if (!(__VA_ARGS__))                                                                                                \
    return __LINE__

static volatile u64 pattern = 0xfedcba9876543210, other = 0x8000000180000003;
static volatile int sink;

static __attribute__((noinline)) int bits_set(u64 value)
{
    sink = 0;
    if (value & 1 << 4)
        sink += 1;
    if (value & 1 << 5)
        sink += 2;
    if (value & 1ULL << 35)
        sink += 4;
    if (!(value & 1ULL << 32))
        sink += 8;
    if ((int)value & 1 << 30)
        sink += 16;
    return sink;
}

static int check(void)
{
    CHECK(bits_set(pattern) == 29 && bits_set(~pattern) == 2);
    CHECK(__builtin_popcountll(pattern) == 32 && __builtin_popcount(other) == 3 && __builtin_ctzll(pattern) == 4);
    CHECK((sink = pattern == other) == 0 && (sink = (pattern & 255) == 16) == 1);
    CHECK(pattern * other == 0xfedcba9876543210 * 0x8000000180000003);
    CHECK((u64)((unsigned __int128)pattern * other >> 64) ==
          (u64)((unsigned __int128)0xfedcba9876543210 * 0x8000000180000003 >> 64));
    CHECK((long long)((__int128)(long long)pattern * (long long)other >> 64) ==
          (long long)((__int128)(long long)0xfedcba9876543210 * (long long)0x8000000180000003 >> 64));
    return 0;
}

void __start(void)
{
    register long number __asm__("$2"), status __asm__("$4");
    int result = check();
    number = sizeof(long) == 8 ? 5058 : 6058;
    status = result;
    __asm__ volatile("syscall" : : "r"(number), "r"(status));
}
