/* Finds the programs of the toolchain around hilo, and asks them where their headers are. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cc.h"

/* The versions of LLVM whose IR hilo is known to read. */
enum { OLDEST_LLVM = 14, NEWEST_LLVM = 22 };

/* A link named TRIPLE-gcc may lead to hilo itself, or to a cache that would run such a link. */
static bool leads_back(const char *program)
{
    const char *target = realpath(program, NULL);
    return tool_same_file(program, "/proc/self/exe") || (target && cc_matches(path_name(target), "hilo ccache distcc"));
}

/* Looks under each prefix of -B, then along the path. */
static const char *find_program(const command *command, const char *name)
{
    words places = {0};
    words_extend(&places, command->prefixes);
    const char *path = getenv("PATH");
    words_extend(&places, words_split(path ? path : "/usr/bin", ":"));
    for (size_t i = 0; i < places.count; i++) {
        const char *program = cc_format("%s/%s", places.items[i], name);
        if (access(program, X_OK) == 0 && !(cc_matches(name, "*gcc *g++") && leads_back(program)))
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

const char *toolchain_clang_headers(const command *command)
{
    words line = {0};
    const char *answer;
    WORDS_ADD(&line, toolchain_clang(command), "-print-resource-dir");
    if (!question_ask(line, NULL, &answer))
        cc_fail("%s does not say where its headers are:\n%s", line.items[0], answer);
    return cc_format("%.*s/include", (int)strcspn(answer, "\n"), answer);
}

const char *toolchain_lld(const command *command)
{
    return find_llvm_program(command, "ld.lld", "lld");
}

/* Debian's triples have no vendor, and its n64 compilers serve n32. */
const char *toolchain_debian_triple(const machine *machine)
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
    return cc_format("%s-%s", gcc_name(command), toolchain_debian_triple(&command->machine));
}

const char *toolchain_named_gcc(const command *command)
{
    return named_program(command->gcc, command->is_cxx ? "HILO_GXX" : "HILO_GCC");
}

const char *toolchain_find_gcc(const command *command)
{
    if (toolchain_named_gcc(command))
        return check_named(command, toolchain_named_gcc(command), gcc_package(command));
    const char *program = find_program(command, cc_format("%s-%s", command->machine.triple, gcc_name(command)));
    return program ? program
                   : find_program(command,
                                  cc_format("%s-%s", toolchain_debian_triple(&command->machine), gcc_name(command)));
}

void toolchain_lacks_gcc(const command *command)
{
    const char *name = cc_format("%s-%s", toolchain_debian_triple(&command->machine), gcc_name(command));
    if (command->machine.is_debian)
        cc_fail("cannot find %s; install the package '%s'", name, gcc_package(command));
    cc_fail("cannot find %s; name the toolchain's GCC with --gcc=, or install the package 'lld' and give -fuse-ld=lld",
            name);
}

/* GCC leaves out the folders that do not exist, and a build may since have made one. */
static bool lists_all_folders(const char *answer)
{
    static const char marker[] = "ignoring nonexistent directory \"";
    while ((answer = strstr(answer, marker))) {
        answer += strlen(marker);
        if (access(cc_format("%.*s", (int)strcspn(answer, "\"\n"), answer), F_OK) == 0)
            return false;
    }
    return true;
}

/* The folders of CPATH are not the system's, and clang reads that variable itself. */
static words start_question(const char *gcc)
{
    words line = {0};
    WORDS_ADD(&line, "/usr/bin/env", "-u", "CPATH", "LC_ALL=C", cc_format("%s=1", NESTING_VARIABLE), gcc);
    return line;
}

gcc_facts toolchain_ask_gcc(const command *command, bool is_cxx)
{
    const char *gcc = toolchain_find_gcc(command);
    gcc_facts facts = {0};
    if (!gcc)
        return facts;
    words line = start_question(gcc);
    machine_describe(command, LINKER, &line);
    /* A GCC for 32-bit Linux that stands in for a kit's finds its own processor too small. */
    words_add(&line, machine_is_o64(&command->machine) ? "-march=mips3" : NULL);
    command_forward(command, HEADER_SEARCH, &line);
    WORDS_ADD(&line, "-E", "-dM", "-Wp,-v", "-x", is_cxx ? "c++" : "c", "/dev/null");
    const char *answer;
    if (!question_ask(line, lists_all_folders, &answer))
        return (gcc_facts){.fault = cc_format("%s does not list its headers:\n%s", gcc, answer)};
    facts.macros = answer;
    const char *list = strstr(answer, "#include <...>");
    words rows = words_split(list ? list : "", "\n");
    for (size_t i = 1; i < rows.count && rows.items[i][0] == ' '; i++)
        words_add(&facts.folders, rows.items[i] + 1);
    return facts;
}

bool toolchain_has_kit(const command *command)
{
    const char *gcc = command->machine.is_hosted ? NULL : toolchain_find_gcc(command);
    return gcc && !cc_matches(path_name(gcc), "*-linux-*");
}

const char *toolchain_kit_macros(const command *command)
{
    if (!toolchain_has_kit(command))
        return NULL;
    const char *gcc = toolchain_find_gcc(command), *answer;
    words line = start_question(gcc);
    WORDS_ADD(&line, "-E", "-dM", "-x", "c", "/dev/null");
    if (!question_ask(line, NULL, &answer))
        cc_fail("%s does not list its macros:\n%s", gcc, answer);
    return answer;
}
