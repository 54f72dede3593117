/* Emission turns finished functions and a module's data into an object file or assembly text.
 *
 * It has two phases.  First, any thread turns a function into an `emit_code`, which does not depend on any address.
 * Then one thread joins those in the order of the source, so that the output does not depend on the number of threads.
 * The second phase is called the join. */
#ifndef HILO_EMIT_EMIT_H
#define HILO_EMIT_EMIT_H

#include "mach/function.h"
#include "obj/object.h"
#include "plan/plan.h"

typedef struct emit_code emit_code;
typedef struct emit_layouts emit_layouts;

typedef enum emit_form { EMIT_OBJECT, EMIT_TEXT } emit_form;

typedef struct emit_settings {
    bool data_sections;
    bool keeps_order;           /* of the variables in the source */
    bool stores_zeros;          /* a variable of zeros goes in .data rather than .bss */
    bool keeps_constants_apart; /* none goes in a section that the linker merges */
    asm_report *report;         /* receives the assembler's warnings about inline assembly */
} emit_settings;

/* What one thread learns of the instruction table as it encodes. */
emit_layouts *emit_new_layouts(arena *arena);

/* Encodes or prints a function.  The result lives in `kept`, and does not point into the function. */
const emit_code *emit_function(arena *kept, emit_layouts *layouts, const module_plan *plan,
                               const mach_function *function, emit_form form);

/* These join a module.  `codes` has the code of each function, by symbol, made for the same form of output. */
obj_file *emit_object(arena *arena, const module_plan *plan, const emit_code *const *codes, emit_settings settings);
void emit_text(buffer *out, arena *arena, const module_plan *plan, const emit_code *const *codes,
               emit_settings settings);

#endif
