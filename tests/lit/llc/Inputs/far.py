"""Prints a C program of some 600 KiB of code, whose functions call others at every distance."""

FUNCTIONS = 150
STORES = 500

print("static volatile int total;")
print("#define KEPT static __attribute__((noinline))")
print("KEPT int pure(int x) { return 3 * x; }")
print("KEPT int counted(int x) { return total += x; }")
for n in range(FUNCTIONS):
    stores = "".join(f"*p = {i + 1};" for i in range(STORES))
    # Half of them have no use for $gp.
    calls = f"pure(x) + counted({n})" if n % 2 else f"pure(x + {n})"
    print(f"KEPT int f{n}(volatile int *p, int x) {{ {stores} return {calls}; }}")
print("int main(int argc, char **argv) { int cell, sum = 0, wanted = 0, running = 0;")
for n in range(FUNCTIONS):
    print(f"sum += f{n}(&cell, argc); wanted += {f'3 + (running += {n})' if n % 2 else 3 * (1 + n)};")
print("return sum != wanted; }")
