// A plugin for qemu's user mode that stops a program when an executed instruction comes too soon after another.
//
// The early MIPS processors have no interlocks for loads, coprocessor moves, or HI and LO.  qemu interlocks everything,
// so code that would fail on a PlayStation or an N64 runs correctly there.  This plugin follows the instructions as
// they execute, across branches and calls, and exits with status 3 at the first that breaks a rule below.  It decodes
// the instructions itself, so that a mistake in hilo's instruction table cannot hide one in its code.
//
//     First                    Then                          Instructions between     Up to
//     a load                   a use of its result           1                        MIPS I
//     mfc1, mtc1, cfc1, mfc0   a use of the destination      1                        MIPS III
//     c.cond.fmt               bc1t, bc1f or cfc1            1                        MIPS III
//     ctc1                     bc1t, bc1f or cfc1            2                        MIPS III
//     mfhi, mflo               a write to that register      2                        MIPS IV
//
// usage: qemu-mips -plugin hazards.so,isa=1[,functions=FILE] PROGRAM
// FILE lists function names, one to a line.  With it, only those functions are blamed, so that the program can use a C
// library that was built for a later processor.
#include <search.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Debian ships no qemu-plugin.h.  These are the parts of version 1 of the interface that are used here.
struct block;
struct insn;
struct qemu_info {
    const char *target_name;
};
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*callback)(uint64_t, struct block *));
void qemu_plugin_register_vcpu_insn_exec_cb(struct insn *, void (*callback)(unsigned, void *), int flags, void *data);
size_t qemu_plugin_tb_n_insns(const struct block *);
struct insn *qemu_plugin_tb_get_insn(const struct block *, size_t index);
const void *qemu_plugin_insn_data(const struct insn *);
uint64_t qemu_plugin_insn_vaddr(const struct insn *);
const char *qemu_plugin_insn_symbol(const struct insn *);
int qemu_plugin_version = 1;

enum { HAZARD_STATUS = 3, MOST_FUNCTIONS = 1 << 16, LONGEST_GAP = 2 };

// A set of general registers from bit 0 and of FP registers from bit 32, and a set of the other state.
typedef struct resources {
    uint64_t registers;
    unsigned others;
} resources;

enum { CONDITION = 1, HI = 2, LO = 4 };

typedef struct instruction {
    resources uses;   // what it reads, and for HI and LO what it writes
    resources delays; // what the next `gap` instructions must not use
    unsigned gap;
    uint32_t word;
    uint64_t address;
    const char *function;
} instruction;

static int isa;
static bool is_big_endian, has_register_pairs, has_function_list;

static uint64_t general(uint32_t word, unsigned shift)
{
    return (uint64_t)1 << (word >> shift & 31) & ~(uint64_t)1;
}

static uint64_t floating(uint32_t word, unsigned shift, bool is_double)
{
    return (uint64_t)(is_double && has_register_pairs ? 3 : 1) << (32 + (word >> shift & 31));
}

static instruction reading(uint64_t registers)
{
    return (instruction){.uses = {registers, 0}};
}

static instruction delaying(instruction self, resources delays, unsigned gap, int last_isa)
{
    self.delays = delays;
    self.gap = isa <= last_isa ? gap : 0;
    return self;
}

static instruction decode_special(uint32_t word)
{
    uint64_t rs = general(word, 21), rt = general(word, 16);
    switch (word & 63) {
    case 0x0c: return reading(0xf4); // syscall: $2, and $4 to $7
    case 0x0d:                       // break
    case 0x0f: return reading(0);    // sync
    case 0x01: return reading(rs);   // movf and movt
    case 0x10: return delaying(reading(0), (resources){0, HI}, 2, 4);
    case 0x12: return delaying(reading(0), (resources){0, LO}, 2, 4);
    case 0x11: return (instruction){.uses = {rs, HI}};
    case 0x13: return (instruction){.uses = {rs, LO}};
    case 0x18 ... 0x1f: return (instruction){.uses = {rs | rt, HI | LO}};
    default: return reading(rs | rt); // a field that an instruction does not use is zero
    }
}

static instruction decode_float_operation(uint32_t word)
{
    unsigned format = word >> 21 & 31, function = word & 63;
    bool is_double = format == 0x11 || format == 0x15, is_compare = function >= 0x30;
    instruction self = reading(floating(word, 11, is_double));
    if (function <= 3 || is_compare)
        self.uses.registers |= floating(word, 16, is_double);
    return is_compare ? delaying(self, (resources){0, CONDITION}, 1, 3) : self;
}

static instruction decode_coprocessor1(uint32_t word)
{
    const instruction on_condition = {.uses = {0, CONDITION}};
    uint64_t rt = general(word, 16), fs = floating(word, 11, false);
    switch (word >> 21 & 31) {
    case 0 ... 1: return delaying(reading(fs), (resources){rt, 0}, 1, 3);  // mfc1 and dmfc1
    case 2: return delaying(on_condition, (resources){rt, 0}, 1, 3);       // cfc1
    case 4 ... 5: return delaying(reading(rt), (resources){fs, 0}, 1, 3);  // mtc1 and dmtc1
    case 6: return delaying(reading(rt), (resources){0, CONDITION}, 2, 3); // ctc1
    case 8: return on_condition;
    default: return decode_float_operation(word);
    }
}

// lwl and lwr merge into their destination, but the processor forwards that from the load before.
static instruction decode(uint32_t word)
{
    uint64_t rs = general(word, 21), rt = general(word, 16);
    unsigned opcode = word >> 26;
    switch (opcode) {
    case 0x00: return decode_special(word);
    case 0x02 ... 0x03: return reading(0); // j and jal
    case 0x04 ... 0x05:                    // beq and bne
    case 0x14 ... 0x15:                    // beql and bnel
    case 0x28 ... 0x2e:                    // stores
    case 0x38:
    case 0x3c:
    case 0x3f: return reading(rs | rt);
    case 0x10: return word >> 21 & 31 ? reading(rt) : delaying(reading(0), (resources){rt, 0}, 1, 3);
    case 0x11: return decode_coprocessor1(word);
    case 0x20 ... 0x26: return delaying(reading(rs), (resources){rt, 0}, 1, 1);
    case 0x31: return delaying(reading(rs), (resources){floating(word, 16, false), 0}, 1, 1);
    case 0x39:
    case 0x3d: return reading(rs | floating(word, 16, opcode == 0x3d));
    default: return reading(rs);
    }
}

static _Noreturn void report(const instruction *first, const instruction *second)
{
    (void)fprintf(stderr, "hazard: %08x at %#llx in %s comes too soon after %08x at %#llx in %s\n", second->word,
                  (unsigned long long)second->address, second->function, first->word,
                  (unsigned long long)first->address, first->function);
    _Exit(HAZARD_STATUS);
}

static void execute(unsigned processor, void *data)
{
    static _Thread_local const instruction *recent[LONGEST_GAP]; // the last instruction first
    const instruction *self = data;
    (void)processor;
    for (unsigned between = 0; between < LONGEST_GAP; between++) {
        const instruction *first = recent[between];
        if (first && first->gap > between &&
            ((first->delays.registers & self->uses.registers) || (first->delays.others & self->uses.others)))
            report(first, self);
    }
    recent[1] = recent[0];
    recent[0] = self;
}

static void translate(uint64_t id, struct block *block)
{
    size_t count = qemu_plugin_tb_n_insns(block);
    instruction *decoded = calloc(count, sizeof *decoded); // qemu keeps it until the program ends
    (void)id;
    if (!decoded)
        abort();
    for (size_t i = 0; i < count; i++) {
        struct insn *insn = qemu_plugin_tb_get_insn(block, i);
        const uint8_t *bytes = qemu_plugin_insn_data(insn);
        const char *function = qemu_plugin_insn_symbol(insn);
        uint32_t word = 0;
        for (unsigned byte = 0; byte < sizeof word; byte++)
            word = word << 8 | bytes[is_big_endian ? byte : 3 - byte];
        decoded[i] = decode(word);
        decoded[i].word = word;
        decoded[i].address = qemu_plugin_insn_vaddr(insn);
        decoded[i].function = function ? function : "?";
        if (has_function_list && !hsearch((ENTRY){(char *)decoded[i].function, NULL}, FIND))
            decoded[i].gap = 0;
        qemu_plugin_register_vcpu_insn_exec_cb(insn, execute, 0, &decoded[i]);
    }
} // NOLINT(clang-analyzer-unix.Malloc): a block is never empty

static bool read_functions(const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    has_function_list = hcreate(MOST_FUNCTIONS);
    for (char *name; has_function_list && fscanf(file, "%ms", &name) == 1;)
        has_function_list = hsearch((ENTRY){name, NULL}, ENTER);
    return fclose(file) == 0 && has_function_list;
}

int qemu_plugin_install(uint64_t id, const struct qemu_info *info, int count, char **arguments)
{
    is_big_endian = !strstr(info->target_name, "el");
    has_register_pairs = !strstr(info->target_name, "64") && !strstr(info->target_name, "n32");
    for (int i = 0; i < count; i++) {
        if (strncmp(arguments[i], "isa=", strlen("isa=")) == 0)
            isa = arguments[i][strlen("isa=")] - '0';
        else if (strncmp(arguments[i], "functions=", strlen("functions=")) != 0 ||
                 !read_functions(arguments[i] + strlen("functions=")))
            return -1;
    }
    qemu_plugin_register_vcpu_tb_trans_cb(id, translate);
    return isa >= 1 && isa <= 4 ? 0 : -1;
}
