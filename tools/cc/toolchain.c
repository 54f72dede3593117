/* Finds the programs and headers of the toolchain around hilo. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cc.h"
#include "process.h"

/* The versions of LLVM whose IR hilo is known to read. */
enum { OLDEST_LLVM = 14, NEWEST_LLVM = 22 };

/* Looks under each prefix of -B, then along the path. */
static const char *find_program(const command *command, const char *name)
{
    words places = {0};
    words_extend(&places, command->prefixes);
    const char *path = getenv("PATH");
    words_extend(&places, words_split(path ? path : "/usr/bin", ":"));
    for (size_t i = 0; i < places.count; i++) {
        const char *program = cc_format("%s/%s", places.items[i], name);
        if (access(program, X_OK) == 0)
            return program;
    }
    return NULL;
}

static const char *find_llvm_program(const command *command, const char *name, const char *package)
{
    const char *program = NULL;
    for (int version = NEWEST_LLVM; !program && version >= OLDEST_LLVM; version--)
        program = find_program(command, cc_format("%s-%d", name, version));
    program = program ? program : find_program(command, name);
    if (!program)
        cc_fail("cannot find %s; install the package '%s'", name, package);
    return program;
}

/* The program that a flag or else a variable names, or NULL. */
static const char *named_program(const char *name, const char *variable)
{
    name = name ? name : getenv(variable);
    return name && *name ? name : NULL;
}

static const char *check_named(const command *command, const char *name, const char *package)
{
    if (strchr(name, '/') ? access(name, X_OK) != 0 : !find_program(command, name))
        cc_fail("cannot find %s; name another, or install the package '%s'", name, package);
    return strchr(name, '/') ? name : find_program(command, name);
}

const char *toolchain_clang(const command *command)
{
    const char *name = named_program(command->clang, "HILO_CLANG");
    return name ? check_named(command, name, "clang") : find_llvm_program(command, "clang", "clang");
}

const char *toolchain_lld(const command *command)
{
    return find_llvm_program(command, "ld.lld", "lld");
}

/* Debian's triples have no vendor, and its n64 compilers serve n32. */
static const char *debian_triple(const machine *machine)
{
    if (!machine->is_debian)
        return machine->triple;
    const char *processor = words_split(machine->triple, "-").items[0];
    return cc_format("%s-linux-gnu%s", processor, strcmp(machine->defaults.abi, "32") != 0 ? "abi64" : "");
}

static const char *gcc_name(const command *command)
{
    return command->is_cxx ? "g++" : "gcc";
}

static const char *gcc_package(const command *command)
{
    return cc_format("%s-%s", gcc_name(command), debian_triple(&command->machine));
}

static const char *named_gcc(const command *command)
{
    return named_program(command->gcc, command->is_cxx ? "HILO_GXX" : "HILO_GCC");
}

const char *toolchain_find_gcc(const command *command)
{
    if (named_gcc(command))
        return check_named(command, named_gcc(command), gcc_package(command));
    const char *program = find_program(command, cc_format("%s-%s", command->machine.triple, gcc_name(command)));
    return program ? program
                   : find_program(command, cc_format("%s-%s", debian_triple(&command->machine), gcc_name(command)));
}

void toolchain_lacks_gcc(const command *command)
{
    const char *name = cc_format("%s-%s", debian_triple(&command->machine), gcc_name(command));
    if (command->machine.is_debian)
        cc_fail("cannot find %s; install the package '%s'", name, gcc_package(command));
    cc_fail("cannot find %s; name the toolchain's GCC with --gcc=, or install the package 'lld' and give -fuse-ld=lld",
            name);
}

/* GCC's own headers (stddef.h and its kin) are for its compiler; clang has others. */
static bool is_private_to_gcc(const char *folder)
{
    return cc_matches(folder, "*/include-fixed") ||
           (access(cc_format("%s/stddef.h", folder), F_OK) == 0 && access(cc_format("%s/errno.h", folder), F_OK) != 0);
}

/* Left to itself, Debian's clang would also search GCC's own folder, and take a stdatomic.h that it cannot compile. */
static void add_debian_headers(const machine *machine, words *line)
{
    const char *triple = debian_triple(machine);
    WORDS_ADD(line, "-nostdlibinc", "-idirafter", cc_format("/usr/%s/include", triple));
    WORDS_ADD(line, "-idirafter", cc_format("/usr/include/%s", triple), "-idirafter", "/usr/include");
}

static void add_headers_of_gcc(const command *command, const language *language, words *line)
{
    words question = {0};
    words_add(&question, toolchain_find_gcc(command));
    if (!question.count)
        return;
    machine_describe(command, LINKER, &question);
    command_forward(command, HEADER_SEARCH, &question);
    WORDS_ADD(&question, "-E", "-Wp,-v", "-x", language->is_cxx ? "c++" : "c", "/dev/null", "-o", "/dev/null");
    hilo_bytes answer;
    if (!process_capture(question, STDERR_FILENO, &answer))
        cc_fail("%s does not list its headers:\n%s", question.items[0], (const char *)answer.data);

    words_add(line, "-nostdlibinc");
    words rows = words_split(answer.data, "\n");
    for (size_t i = 0; i < rows.count; i++) {
        if (rows.items[i][0] == ' ' && !is_private_to_gcc(rows.items[i] + 1))
            WORDS_ADD(line, "-idirafter", rows.items[i] + 1);
    }
}

void toolchain_add_headers(const command *command, const language *language, words *line)
{
    if (language->is_preprocessed || command->omits_system_headers)
        return;
    if (!command->machine.is_debian || named_gcc(command))
        add_headers_of_gcc(command, language, line);
    else if (!language->is_cxx && !command->sysroot)
        add_debian_headers(&command->machine, line);
}
