/* Prints the programs of examples/machine as C, in a file that takes the place of that example's translator.c.
 *
 * Each instruction becomes the calls of helpers that the JIT builds for it, so a C compiler gets the same code to
 * optimise.  A program is entered only at its start, and the interpreter runs whatever follows a fallback. */
#include <stdio.h>

#include "../examples/machine/machine.h"

static const char *const statements[] = {
    [SET] = "set(m, a, c);",
    [ADD] = "set(m, a, b + c);",
    [SUBTRACT] = "set(m, a, b - c);",
    [MULTIPLY] = "set(m, a, b * c);",
    [AND] = "set(m, a, b & c);",
    [XOR] = "set(m, a, b ^ c);",
    [SHIFT_LEFT] = "set(m, a, b << (c & 31));",
    [SHIFT_RIGHT] = "set(m, a, b >> (c & 31));",
    [ADD_SATURATING] = "if (__builtin_expect(__builtin_add_overflow(b, c, &b), 0)) return; set(m, a, b);",
    [LOAD_BYTE] = "set(m, a, load_byte(m, b + c));",
    [LOAD_WORD] = "set(m, a, load_word(m, b + c));",
    [STORE_BYTE] = "store_byte(m, b + c, get(m, a));",
    [STORE_WORD] = "store_word(m, b + c, get(m, a));",
    [IF_EQUAL] = "if (b == c)",
    [IF_UNEQUAL] = "if (b != c)",
    [IF_LESS] = "if (b < c)",
    [REMAINDER] = "return;",
    [NATIVE] = "return;",
    [HALT] = "return;",
};

static void print_instruction(instruction now, size_t pc)
{
    printf("at%zu: a = %d; b = get(m, %d); ", pc, now.a, now.b);
    if (now.c == CONSTANT)
        printf("c = %uU; ", now.constant);
    else
        printf("c = get(m, %d); ", now.c);
    printf("%s ", statements[now.opcode]);
    if (now.opcode == IF_EQUAL || now.opcode == IF_UNEQUAL || now.opcode == IF_LESS)
        printf("{ advance(m, %d); goto at%d; } ", now.a, now.a);
    printf("advance(m, %zu);\n", pc + 1);
}

int main(void)
{
    puts("#include \"semantics.h\"");
    for (const program *program = programs; program->name; program++) {
        printf("static void %s(machine *m) { uint32_t a, b, c;\n", program->name);
        for (size_t pc = 0; pc < program->length; pc++)
            print_instruction(program->code[pc], pc);
        puts("}");
    }
    puts("static translation *translations[] = {");
    for (const program *program = programs; program->name; program++)
        printf("%s,\n", program->name);
    puts("};\n"
         "translator *translator_create(const program *p) { return (translator *)&translations[p - programs]; }\n"
         "translation *translator_find(translator *t, uint32_t pc) { return pc ? NULL : *(translation **)t; }\n"
         "void translator_destroy(translator *t) {}");
    return 0;
}
