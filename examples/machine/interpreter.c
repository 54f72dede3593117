/* The interpreter, which can run every instruction. */
#include "semantics.h"

bool interpret(machine *m, const program *program)
{
    instruction now = program->code[m->pc];
    uint32_t b = get(m, now.b), c = now.c == CONSTANT ? now.constant : get(m, now.c);
    uint32_t next = m->pc + 1;
    switch (now.opcode) {
    case SET: set(m, now.a, c); break;
    case ADD: set(m, now.a, b + c); break;
    case SUBTRACT: set(m, now.a, b - c); break;
    case MULTIPLY: set(m, now.a, b * c); break;
    case AND: set(m, now.a, b & c); break;
    case XOR: set(m, now.a, b ^ c); break;
    case SHIFT_LEFT: set(m, now.a, b << (c & 31)); break;
    case SHIFT_RIGHT: set(m, now.a, b >> (c & 31)); break;
    case ADD_SATURATING: set(m, now.a, b + c < b ? UINT32_MAX : b + c); break;
    case LOAD_BYTE: set(m, now.a, load_byte(m, b + c)); break;
    case LOAD_WORD: set(m, now.a, load_word(m, b + c)); break;
    case STORE_BYTE: store_byte(m, b + c, get(m, now.a)); break;
    case STORE_WORD: store_word(m, b + c, get(m, now.a)); break;
    case IF_EQUAL: next = b == c ? now.a : next; break;
    case IF_UNEQUAL: next = b != c ? now.a : next; break;
    case IF_LESS: next = b < c ? now.a : next; break;
    case REMAINDER: set(m, now.a, c ? b % c : 0); break;
    case NATIVE: set(m, now.a, natives[now.constant].function(b)); break;
    case HALT: return false;
    }
    advance(m, next);
    return true;
}
