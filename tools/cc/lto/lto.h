/* The driver's part in link-time optimisation.
 *
 * The driver looks through the linker's inputs for IR.  If the linker can load hilo's plugin, the plugin starts a `hilo
 * lto` process, which merges and compiles the files that the linker chooses.  Otherwise the driver compiles any bitcode
 * beforehand, and objects made with -flto are linked as the machine code that they also hold. */
#ifndef HILO_TOOLS_CC_LTO_LTO_H
#define HILO_TOOLS_CC_LTO_LTO_H

#include <hilo/lto.h>

#include "../cc.h"

/* The end of the message with which `hilo lto` gives up on a link, which then has to be done without it. */
#define LTO_LATE_MEMBER "is needed only by the code that link-time optimisation made"

/* A file that the linker reads: an object, an archive or bitcode. */
typedef struct lto_input {
    const char *path;
    hilo_bytes bytes;
    size_t first_word, word_count; /* the words of the line that name it */
    bool has_bitcode;
} lto_input;

/* What a linker's command line holds. */
typedef struct lto_survey {
    words line; /* the same line, with each of the linker's own words after an -Xlinker */
    lto_input *inputs;
    size_t input_count;
    unsigned formats;   /* a bit for each hilo_lto_format among the inputs and their members */
    words folders;      /* -L */
    words server_flags; /* what `hilo lto` must know of the line */
    const char *level;  /* from -plugin-opt=O2 and its kin, as "-O2"; or NULL */
    bool is_relocatable, collects_garbage;
} lto_survey;

static inline bool lto_finds(const lto_survey *survey, hilo_lto_format format)
{
    return survey->formats >> format & 1;
}

/* survey.c: the line is that of GCC, clang or a linker, and starts with the program. */
lto_survey lto_survey_line(words line);

/* prepare.c */
/* Returns the object with its module and the flags of the back end in it. */
hilo_bytes lto_embed(hilo_context *context, hilo_bytes object, hilo_bytes module, words flags);
/* The flags are -EB or -EL, then -mabi=, then those for bitcode. */
hilo_lto *lto_start_link(hilo_context *context, words flags);
/* Why the link cannot be optimised, or NULL if it can. */
const char *lto_obstacle(const lto_survey *survey, bool uses_lld);
/* Adds the plugin and its options to the line of GCC. */
void lto_add_plugin(const command *command, const lto_survey *survey, words *line);
/* The same for what shows only in the messages of a link with the plugin that has failed. */
const char *lto_obstacle_in(const char *messages);
/* Returns the line with compiled copies in place of the inputs that hold bitcode. */
words lto_compile_bitcode(const command *command, const lto_survey *survey);
/* After a failed link, reports the damaged and foreign archive members, which a linker may pass over in silence.  It
 * leaves out those that the linker's messages name. */
void lto_blame_members(const command *command, const lto_survey *survey, const char *messages);
/* Prints the warnings of a compilation, or prints its error and exits. */
void lto_report(const hilo_context *context);

/* script.c */
/* What linker scripts and the linker's flags say. */
typedef struct lto_scripts {
    words folders;       /* where scripts are looked for */
    words file_patterns; /* the words that may stand for input files */
} lto_scripts;

/* Keeps every symbol that a piece of a script may name. */
void lto_keep_names(hilo_lto *link, const char *text);
/* Does that for a whole script and for those that it includes, and collects its patterns. */
void lto_read_script(lto_scripts *scripts, hilo_lto *link, const char *name);
/* Whether a script may place the sections of this file by its name.  `member` is NULL outside archives. */
bool lto_scripts_name(const lto_scripts *scripts, const char *path, const char *member);

#endif
