"""Writes a program whose three parts name 9,000 external variables, of which one GOT of n64 holds about 8,000."""

from pathlib import Path

PARTS, FUNCTIONS, VARIABLES = 3, 30, 100

everything = []
for part in range(PARTS):
    lines = ["int putchar(int);", "extern volatile int total;"]
    for function in range(FUNCTIONS):
        names = [f"v{part}_{function}_{i}" for i in range(VARIABLES)]
        everything += names
        body = " ".join(f"total += {name};" for name in names)
        lines += [
            f"extern int {', '.join(names)};",
            f"__attribute__((noinline)) static void f{function}(void) {{ {body} }}",
        ]
    calls = " ".join(f"f{function}();" for function in range(FUNCTIONS))
    lines += [
        f"__attribute__((constructor)) static void start(void) {{ putchar('0' + {part}); }}",
        "static int run(int way) { static void *ways[] = {&&skip, &&add}; goto *ways[way];",
        f"add: {calls} skip: return way; }}",
        f'int part{part}(int) __attribute__((alias("run")));',
    ]
    Path(f"part{part}.c").write_text("\n".join(lines) + "\n")

Path("variables.s").write_text(".data\n" + "".join(f".globl {name}\n{name}: .word 1\n" for name in everything))
Path("main.c").write_text("""
int printf(const char *, ...), part0(int), part1(int), part2(int);
volatile int total;
int main(int count, char **words)
{
    int ways = part0(count) + part1(count) + part2(count);
    printf(" %d %d\\n", total, ways);
}
""")
