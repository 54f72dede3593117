// A freestanding o64 program runs on an R4000, with its "library" built by GCC and its "game" by hilo, as on the N64.
//
// DEFINE: %{flags} = -march=vr4300 -Wall -Wno-comment -Werror -fno-exceptions -fno-rtti -ffreestanding
// DEFINE: %{link} = hilo c++ --target=mips64-elf --gcc=mips-linux-gnu-g++ %{flags} -nostdlib -static -T %S/Inputs/r4000.ld \
// DEFINE:     -Wl,--fatal-warnings,--build-id=none -Xllc -verify-machineinstrs %S/Inputs/r4000-start.S %s %t.o -o %t
// DEFINE: %{boot} = timeout 60 qemu-system-mips64 -M malta -cpu R4000 -nodefaults -display none -serial stdio -no-reboot \
// DEFINE:     -kernel %t < /dev/null | FileCheck %s
// RUN: mips-linux-gnu-g++ -mabi=o64 -mfp64 -mno-abicalls -fno-pic -G8 -O2 %{flags} -DLIBRARY -c %s -o %t.o
// RUN: %{link} -O2 && %{boot}
// RUN: llvm-readelf -h %t | FileCheck %s --check-prefix=HEADER
// RUN: %{link} -O0 -g && %{boot}
// RUN: %{link} -Os -flto && %{boot}
//
// HEADER: ELF32
// HEADER: Flags: {{.*}} o64, {{.*}}mips3
#include <stdarg.h>

struct vector {
    float x, y, z;
};

struct shape {
    virtual double area(float scale, double extra) const = 0;
    virtual vector moved(vector by) const = 0;
};

void print(const char *format, ...);
double total_area(const shape &one, const shape &other);
vector moved_twice(const shape &subject, vector by);
double sum_with(double (*callback)(double, float, int, float, float), double first);

#ifdef LIBRARY

static void put(char character)
{
    *reinterpret_cast<volatile char *>(0xb80003f8) = character; // the serial port
}

static void put_number(unsigned long long number)
{
    if (number >= 10)
        put_number(number / 10);
    put(static_cast<char>('0' + number % 10));
}

// % stands for a 64-bit integer, and $ for a double, which is printed in thousandths.
void print(const char *format, ...)
{
    va_list list;
    va_start(list, format);
    for (; *format; format++) {
        if (*format == '%')
            put_number(va_arg(list, unsigned long long));
        else if (*format == '$')
            put_number(static_cast<unsigned long long>(va_arg(list, double) * 1000));
        else
            put(*format);
    }
    va_end(list);
}

extern "C" void __cxa_pure_virtual()
{
    print("a pure virtual call\n");
}

double total_area(const shape &one, const shape &other)
{
    return one.area(2, 0.5) + other.area(0.5F, 0.25);
}

vector moved_twice(const shape &subject, vector by)
{
    return subject.moved(subject.moved(by));
}

// Its values stay in $f20 and $f21 across the calls.
double sum_with(double (*callback)(double, float, int, float, float), double first)
{
    double second = callback(first, 1, 2, 3, 4), third = callback(second, 5, 6, 7, 8);
    return first + second + third + callback(0, 0, 0, 0, 0);
}

#else

template <int sides> struct polygon : shape {
    explicit polygon(float size) noexcept : size(size)
    {
        print("a polygon of % sides\n", 0ULL + sides);
    }
    double area(float scale, double extra) const override
    {
        return sides * size * scale + extra;
    }
    vector moved(vector by) const override
    {
        return {by.x + size, by.y * size, by.z - size};
    }
    float size;
};

static polygon<3> triangle(1.5F);
static volatile unsigned long long seed = 0xfedcba9876543210;

static double weigh(double a, float b, int c, float d, float e)
{
    double first = total_area(triangle, triangle), second = total_area(triangle, triangle);
    return a + b * 2 + c * 4 + d * 8 + e * 16 + (first - second) * total_area(triangle, triangle);
}

extern "C" void (*const constructors[])(), (*const constructors_end[])();

extern "C" void run()
{
    // CHECK: a polygon of 3 sides
    for (const auto *each = constructors; each < constructors_end; each++)
        (*each)();
    // CHECK-NEXT: a polygon of 4 sides
    polygon<4> square(2);
    // CHECK-NEXT: area 13750
    print("area $\n", total_area(triangle, square));
    // CHECK-NEXT: moved to 5000 8000 6000
    vector place = moved_twice(square, {1, 2, 10});
    print("moved to $ $ $\n", place.x, place.y, place.z);
    // CHECK-NEXT: sum 415500
    print("sum $\n", sum_with(weigh, 0.5));
    // CHECK-NEXT: 18364703450382 713574 18200787486060090928 2038
    print("% % % %\n", seed / 1000003, seed % 1000003, seed * 3,
          static_cast<unsigned long long>(static_cast<double>(seed) / 0x1p53));
}

#endif
