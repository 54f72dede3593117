/* Prepares a link whose inputs hold IR: sets up the plugin, or else compiles the bitcode beforehand. */
#include <hilo/compile.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../process.h"
#include "archive.h"
#include "lto.h"

#define PLUGIN_NAME "hilo-plugin.so"

/* Files are merged only if their stored flags agree, so the flags that cannot change merged code are left out.  Those
 * are the ones for warnings and reports, and the folders for .include, which a merged file does not use. */
hilo_bytes lto_embed(hilo_context *context, hilo_bytes object, hilo_bytes module, words flags)
{
    static const char unstored[] = "-warnings=* -assembler-flag=I=* -assembler-flag=W -assembler-flag=*warn* "
                                   "-assembler-flag=a* -assembler-flag=MD*";
    words stored = {0};
    for (size_t i = 0; i < flags.count; i++)
        words_add(&stored, cc_matches(flags.items[i], unstored) ? NULL : flags.items[i]);
    return hilo_lto_embed(context, object, module, stored.items);
}

static const char *own_path(void)
{
    const char *path = realpath("/proc/self/exe", NULL);
    return path ? path : "hilo";
}

/* The plugin lies beside the command in a build folder, and among the libraries in an installation. */
static const char *find_plugin(void)
{
    const char *self = own_path();
    const char *folder = cc_format("%.*s", (int)(path_name(self) - self), self);
    const char *beside = realpath(cc_format("%s%s", folder, PLUGIN_NAME), NULL);
    return beside ? beside : realpath(cc_format("%s%s/%s", folder, PLUGIN_FOLDER, PLUGIN_NAME), NULL);
}

/* GCC's plugin and hilo's would each take the other's references for its own, and drop what those need. */
const char *lto_obstacle(const lto_survey *survey, bool uses_lld)
{
    if (uses_lld)
        return "lld loads no plugins";
    if (lto_finds(survey, HILO_LTO_GCC))
        return "some of the objects hold GCC's IR";
    return find_plugin() ? NULL : "hilo's plugin " PLUGIN_NAME " is not installed";
}

/* Returns the byte order and the ABI of the link, followed by the flags for its bitcode.  rustc gives its level as an
 * option for LLVM's plugin. */
static words bitcode_flags(const command *command, const lto_survey *survey)
{
    struct command at_level = *command;
    at_level.optimisation = command->optimisation ? command->optimisation : survey->level ? survey->level : "-O2";
    words all = back_end_flags(&at_level, true);
    words flags = {0};
    machine_describe(command, LINKER, &flags);
    /* The start-up code of other languages does not set $gp, so their data is reached through it only on request. */
    for (size_t i = 0; i < all.count; i++) {
        if (command->machine_flags.small_data_limit || !cc_matches(all.items[i], "-G*"))
            words_add(&flags, all.items[i]);
    }
    words_add(&flags, command->optimiser == HILO_OPTIMISER ? "-optimise" : NULL);
    return flags;
}

hilo_lto *lto_start_link(hilo_context *context, words flags)
{
    if (flags.count < 2 || !cc_matches(flags.items[0], "-E[BL]") || !cc_matches(flags.items[1], "-mabi=*"))
        cc_fail("the flags of a link must start with -EB or -EL, and -mabi=");
    return hilo_lto_create(context, flags.items[1] + strlen("-mabi="), cc_matches(flags.items[0], "-EB"),
                           flags.items + 2);
}

static void add_option(words *line, const char *prefix, const char *value)
{
    WORDS_ADD(line, "-Xlinker", cc_format("-plugin-opt=%s%s", prefix, value));
}

static void add_options(words *line, const char *prefix, words values)
{
    for (size_t i = 0; i < values.count; i++)
        add_option(line, prefix, values.items[i]);
}

void lto_add_plugin(const command *command, const lto_survey *survey, words *line)
{
    WORDS_ADD(line, "-Xlinker", "-plugin", "-Xlinker", find_plugin());
    add_option(line, "", own_path());
    add_option(line, "", "lto");
    add_options(line, "", bitcode_flags(command, survey));
    add_options(line, "--all=", command->back_end_flags);
    add_options(line, "--folder=", survey->folders);
    add_options(line, "", survey->server_flags);
}

const char *lto_obstacle_in(const char *messages)
{
    words rows = words_split(messages, "\n");
    for (size_t i = 0; i < rows.count; i++) {
        if (cc_matches(rows.items[i], "hilo:?error:?*") && strstr(rows.items[i], LTO_LATE_MEMBER))
            return rows.items[i] + strlen("hilo: error: ");
        if (cc_matches(rows.items[i], "*unrecognized?option*-plugin* *error?loading?plugin*"))
            return "the linker cannot load hilo's plugin";
    }
    return NULL;
}

void lto_report(const hilo_context *context)
{
    if (hilo_error(context))
        exit(tool_library_error(context));
    hilo_bytes report = hilo_report(context);
    if (report.size)
        fwrite(report.data, 1, report.size, stderr);
}

/* A link of its own for each file frees that file's memory before the next. */
static hilo_bytes compile_alone(const words *flags, const char *name, hilo_bytes bitcode)
{
    hilo_context *context = hilo_context_create(NULL);
    hilo_bytes object = hilo_lto_compile_alone(lto_start_link(context, *flags), name, bitcode);
    lto_report(context);
    object.data = memcpy(cc_allocate(object.size, 1), object.data, object.size);
    hilo_context_destroy(context);
    return object;
}

static const char *describe(const archive *archive, const archive_member *member)
{
    return cc_format("%s(%s)", archive->path, archive_name_at(archive, member->offset));
}

static hilo_bytes compile_member(const archive *archive, const archive_member *member, void *flags)
{
    bool is_bitcode = hilo_lto_format_of(member->contents) == HILO_LTO_BITCODE;
    return is_bitcode ? compile_alone(flags, describe(archive, member), member->contents) : member->contents;
}

static const char *compile_input_file(words *flags, const lto_input *input)
{
    const char *path = process_temporary(path_name(input->path));
    archive archive;
    if (archive_open(&archive, input->path, input->bytes))
        archive_convert(&archive, path, compile_member, flags);
    else if (!tool_write(path, compile_alone(flags, input->path, input->bytes)))
        exit(EXIT_FAILURE);
    return path;
}

words lto_compile_bitcode(const command *command, const lto_survey *survey)
{
    /* A failure here ends the link, which must not leave an older program in the place of its result. */
    tool_remove_output(command->output ? command->output : "a.out");
    words flags = bitcode_flags(command, survey);
    /* The linker can then drop each function that nothing calls, as merging would have. */
    if (survey->collects_garbage)
        WORDS_ADD(&flags, "-function-sections", "-data-sections");
    words line = {0};
    const lto_input *input = survey->inputs;
    for (size_t i = 0; i < survey->line.count; i++) {
        while (input < survey->inputs + survey->input_count && (input->first_word < i || !input->has_bitcode))
            input++;
        bool is_replaced = input < survey->inputs + survey->input_count && input->first_word == i;
        words_add(&line, is_replaced ? compile_input_file(&flags, input) : survey->line.items[i]);
        i += is_replaced ? input->word_count - 1 : 0;
    }
    return line;
}

static void blame_member(words flags, const char *name, hilo_bytes contents)
{
    hilo_context *context = hilo_context_create(NULL);
    hilo_lto_add(lto_start_link(context, flags), name, contents, true);
    if (hilo_error(context))
        tool_library_error(context);
    else if (hilo_lto_format_of(contents) == HILO_LTO_OTHER_ELF)
        fprintf(stderr, "%s: error: it is not a whole relocatable object for MIPS\n", name);
    hilo_context_destroy(context);
}

void lto_blame_members(const command *command, const lto_survey *survey, const char *messages)
{
    words flags = bitcode_flags(command, survey);
    for (const lto_input *input = survey->inputs; input < survey->inputs + survey->input_count; input++) {
        archive archive;
        if (!archive_open(&archive, input->path, input->bytes))
            continue;
        for (archive_member member = {0}; archive_next(&archive, &member);) {
            hilo_lto_format format = hilo_lto_format_of(member.contents);
            if ((format == HILO_LTO_BITCODE || format == HILO_LTO_OTHER_ELF) &&
                !strstr(messages, describe(&archive, &member)))
                blame_member(flags, describe(&archive, &member), member.contents);
        }
    }
}
