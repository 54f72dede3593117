/* On MIPS: runs each program with the JIT and with the interpreter alone, and checks that they end in the same state.
 * `machine NAME SIZE` only runs one program with the JIT, and prints its result. */
#include "machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Runs compiled code wherever there is some.  Returns how many instructions were left to the interpreter. */
static unsigned run(machine *m, const program *program, uint32_t size, bool compiles)
{
    translator *translator = compiles ? translator_create(program) : NULL;
    unsigned interpreted = 0;
    memset(m, 0, sizeof *m);
    m->registers[1] = size;
    for (;; interpreted++) {
        translation *code = translator ? translator_find(translator, m->pc) : NULL;
        if (code)
            code(m);
        if (!interpret(m, program))
            break;
    }
    translator_destroy(translator);
    return interpreted;
}

static bool compare(const program *program)
{
    static machine compiled, reference;
    unsigned interpreted = run(&compiled, program, program->usual_size, true);
    run(&reference, program, program->usual_size, false);
    bool is_right = memcmp(&compiled, &reference, sizeof compiled) == 0;
    printf("%s: %u after %u steps, %u of them interpreted%s\n", program->name, compiled.registers[0], compiled.steps,
           interpreted, is_right ? "" : "; the interpreter disagrees");
    return is_right;
}

int main(int count, char **arguments)
{
    static machine m;
    bool is_right = count == 1;
    for (const program *program = programs; program->name; program++) {
        if (count == 1) {
            is_right &= compare(program);
        } else if (count == 3 && strcmp(arguments[1], program->name) == 0) {
            run(&m, program, (uint32_t)strtoul(arguments[2], NULL, 10), true);
            printf("%u after %u steps\n", m.registers[0], m.steps);
            is_right = true;
        }
    }
    return !is_right;
}
