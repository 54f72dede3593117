/* Tells clang where the system's headers are, and corrects the few that would mean something else to it than to GCC. */
#include <string.h>
#include <unistd.h>

#include "../process.h"
#include "front.h"

typedef struct mend {
    const char *old, *new; /* every occurrence is replaced; NULL ends a list */
} mend;

/* attributes.c would mend these too, but at the price of compiling most threaded and C++ files twice. */
static const mend bare_alignment[] = {{"((__aligned__))", "((__aligned__(8)))"}, {NULL, NULL}};

static const mend visible_operators[] = {{"__externally_visible__", "__annotate__(\"hilo:externally_visible\")"},
                                         {NULL, NULL}};

/* From GCC 4.3 on, glibc and uClibc build fortified functions on __builtin_va_arg_pack, which clang lacks.  They have
 * another way for compilers without that macro. */
static const mend argument_packs[] = {{"define __va_arg_pack", "define __gcc_va_arg_pack"}, {NULL, NULL}};

/* Without a C library, clang's header makes each fast type the least one, whatever its own macros say. */
#define FAST_TYPE(bits)                                                                                                \
    {"__int_least" #bits "_t int_fast", "__INT_FAST" #bits "_TYPE__ int_fast"},                                        \
        {"__uint_least" #bits "_t uint_fast", "__UINT_FAST" #bits "_TYPE__ uint_fast"},                                \
        {"define INT_FAST" #bits "_MIN ", "define INT_FAST" #bits "_MIN (-__INT_FAST" #bits "_MAX__ - 1) // "},        \
        {"define INT_FAST" #bits "_MAX ", "define INT_FAST" #bits "_MAX __INT_FAST" #bits "_MAX__ // "},               \
        {"define UINT_FAST" #bits "_MAX ", "define UINT_FAST" #bits "_MAX __UINT_FAST" #bits "_MAX__ // "},            \
        {"define UINT_FAST" #bits "_WIDTH ", "define UINT_FAST" #bits "_WIDTH __INT_FAST" #bits "_WIDTH__ // "}
static const mend fast_types[] = {FAST_TYPE(8), FAST_TYPE(16), FAST_TYPE(32), {NULL, NULL}};

/* This spares clang its own search for a GCC, which takes a hundredth of the time of a small file. */
static const char without_gcc[] = "--gcc-toolchain=/dev/null";

static const char *replace_all(const char *text, const mend *mend)
{
    const char *found = strstr(text, mend->old);
    if (!found)
        return text;
    return cc_format("%.*s%s%s", (int)(found - text), text, mend->new, replace_all(found + strlen(mend->old), mend));
}

/* Has clang read a corrected copy of the header in each folder that has it.  With a `sign`, only a header that holds
 * that text is corrected. */
static void mend_header(header_setup *self, words folders, const char *name, const char *sign, const mend *mends)
{
    for (size_t i = 0; i < folders.count; i++) {
        const char *path = cc_format("%s/%s", folders.items[i], name);
        mended_header header = {.next = self->mended};
        header.text = cc_read_regular_file(path, &header.status);
        if (!header.text || !strstr(header.text, sign))
            continue;
        for (const mend *each = mends; each->old; each++)
            header.text = replace_all(header.text, each);
        self->mended = memcpy(cc_allocate(1, sizeof header), &header, sizeof header);
        const char *copy = process_file_of((hilo_bytes){header.text, strlen(header.text)});
        WORDS_ADD(&self->late_flags, "-Xclang", "-remap-file", "-Xclang", cc_format("%s;%s", path, copy));
    }
}

static void mend_headers(header_setup *self, const command *command, const language *language, words folders)
{
    const machine *machine = &command->machine;
    words_extend(&folders, command->preprocessor.system_folders);
    mend_header(self, folders, "sys/cdefs.h", "__builtin_va_arg_pack", argument_packs);
    mend_header(self, command->preprocessor.folders, "sys/cdefs.h", "__builtin_va_arg_pack", argument_packs);
    if (machine_largest_alignment(machine) == 8)
        mend_header(self, folders, "pthread.h", bare_alignment->old, bare_alignment);
    if (machine_largest_alignment(machine) == 8 && language->is_cxx)
        mend_header(self, folders, "type_traits", bare_alignment->old, bare_alignment);
    if (command_localises(command) && language->is_cxx)
        mend_header(self, folders, "new", visible_operators->old, visible_operators);
    if (command->is_freestanding || !machine->is_debian) {
        words_add(&folders, command->omits_system_headers ? NULL : toolchain_clang_headers(command));
        mend_header(self, folders, "stdint.h", "__CLANG_STDINT_H", fast_types);
    }
}

/* GCC's own headers (stddef.h and its kin) are for its compiler; clang has others. */
static bool is_private_to_gcc(const char *folder)
{
    return cc_matches(folder, "*/include-fixed") ||
           (access(cc_format("%s/stddef.h", folder), F_OK) == 0 && access(cc_format("%s/errno.h", folder), F_OK) != 0);
}

/* clang's own folder takes the place of GCC's in the order of the search. */
static words use_folders(header_setup *self, words listed)
{
    size_t first_private = 0;
    while (first_private < listed.count && !is_private_to_gcc(listed.items[first_private]))
        first_private++;
    words folders = {0};
    WORDS_ADD(&self->early_flags, "-nostdlibinc", without_gcc);
    for (size_t i = 0; i < listed.count; i++) {
        if (i < first_private && first_private < listed.count)
            WORDS_ADD(&self->late_flags, "-isystem", listed.items[i]);
        else if (i != first_private && !is_private_to_gcc(listed.items[i]))
            WORDS_ADD(&self->early_flags, "-idirafter", listed.items[i]);
        else
            continue;
        words_add(&folders, listed.items[i]);
    }
    return folders;
}

/* The folders of the C library when no GCC is asked.  Those of the host are among them only for Debian, whose headers
 * for several architectures share /usr/include. */
static words usual_folders(const command *command)
{
    const machine *machine = &command->machine;
    const char *triple = toolchain_debian_triple(machine);
    const char *root = command->sysroot ? command->sysroot : "";
    words folders = {0};
    if (machine->is_debian && !*root)
        words_add(&folders, cc_format("/usr/%s/include", triple));
    if (machine->is_debian || *root)
        WORDS_ADD(&folders, cc_format("%s/usr/include/%s", root, triple), cc_format("%s/usr/include", root));
    if (*root)
        words_add(&folders, cc_format("%s/include", root));
    return folders;
}

static words choose_folders(header_setup *self, const command *command, const language *language)
{
    const machine *machine = &command->machine;
    bool is_plain_debian = machine->is_debian && !toolchain_named_gcc(command);
    /* clang knows the layout of a Linux system under a root. */
    bool is_left_to_clang = machine->is_hosted && (command->sysroot || (machine->is_debian && language->is_cxx));
    if (!is_plain_debian || (language->is_cxx && !command->sysroot)) {
        gcc_facts facts = toolchain_ask_gcc(command, language->is_cxx);
        /* Debian's GCC for C may have been installed without its part for C++. */
        if (facts.fault && !is_plain_debian)
            cc_fail("%s", facts.fault);
        if (facts.macros)
            return use_folders(self, facts.folders);
    }
    return is_left_to_clang ? usual_folders(command) : use_folders(self, usual_folders(command));
}

/* GCC reads the C library's stdc-predef.h before every hosted file.  It defines __STDC_IEC_559__, for example. */
static void read_predefinitions(header_setup *self, words folders)
{
    for (size_t i = 0; i < folders.count; i++) {
        /* Only if clang searches for it does it count as a system header, which -MMD leaves out. */
        if (access(cc_format("%s/stdc-predef.h", folders.items[i]), R_OK) == 0) {
            WORDS_ADD(&self->early_flags, "-imacros", "stdc-predef.h");
            return;
        }
    }
}

header_setup headers_set_up(const command *command, const language *language)
{
    header_setup self = {0};
    if (language->is_preprocessed)
        return self;
    words_add(&self.early_flags, command->omits_system_headers ? without_gcc : NULL);
    words folders = command->omits_system_headers ? (words){0} : choose_folders(&self, command, language);
    if (command->machine.is_hosted && !command->is_freestanding)
        read_predefinitions(&self, folders);
    if (language->kind != MACRO_ASSEMBLY)
        mend_headers(&self, command, language, folders);
    return self;
}
