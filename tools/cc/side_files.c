/* The files that a compilation leaves beside its output: those of -save-temps, and the report of -fstack-usage. */
#include <string.h>

#include "cc.h"

/* As in GCC 11 and later, `-c a.c -o dir/b.o` gives dir/b.i, and `a.c -o dir/b`, which also links, gives dir/b-a.i. */
const char *side_file_name(const command *command, const argument *input, const char *suffix)
{
    const char *name = path_with_suffix(path_name(input->text), "");
    const char *output = command->output && !cc_matches(command->output, "- /dev/null") ? command->output : NULL;
    if (output && command->saves_temporaries == IN_WORKING_DIRECTORY)
        output = path_name(output);
    if (command->goal != PROGRAM)
        return cc_format("%s%s", output ? path_with_suffix(output, "") : name, suffix);
    if (output && strcmp(path_name(output), name) == 0)
        return cc_format("%s%s", output, suffix);
    return cc_format("%s-%s%s", output ? output : "a", name, suffix);
}

/* Runs the compilation once more, as far as an earlier goal.  Messages and dependencies are left to the real one. */
static bool save_stage(const command *original, const argument *input, goal goal, const char *suffix)
{
    command earlier = *original;
    argument own = *input;
    own.object = earlier.output = side_file_name(original, input, suffix);
    if (tool_same_file(own.object, input->text))
        cc_fail("-save-temps would overwrite the input %s", input->text);
    earlier.goal = goal;
    earlier.arguments = cc_allocate(original->count + 1, sizeof(argument));
    earlier.count = 0;
    earlier.dependencies = (dependency_flags){0};
    FOR_EACH_ARGUMENT (each, original)
        if (!cc_matches(each->text, "-M*"))
            earlier.arguments[earlier.count++] = *each;
    earlier.arguments[earlier.count++] = (argument){.text = "-w", .stages = FRONT_END};
    return compile_input(&earlier, &own);
}

bool side_files_save_temporaries(const command *command, const argument *input)
{
    const language *language = input->language;
    if (command_stops_in_front_end(command) || language->kind == HEADER || language->kind == PLAIN_ASSEMBLY)
        return true;
    if (strcmp(input->text, "-") == 0)
        cc_fail("-save-temps is not supported for standard input");
    if (language->kind == SOURCE && !language->is_preprocessed &&
        !save_stage(command, input, PREPROCESSED_TEXT, language->is_cxx ? ".ii" : ".i"))
        return false;
    return command->goal == ASSEMBLY_TEXT || save_stage(command, input, ASSEMBLY_TEXT, ".s");
}
