/* Reports calls of functions that have GCC's attribute `error` or `warning`, and frames that pass a limit.  The flags
 * and the wording are GCC's.  The name of the function comes last, because scripts such as the self-tests of Linux look
 * for GCC's words directly after "error:". */
#include "driver/warnings.h"

#include <inttypes.h>
#include <stdlib.h>

static const char names[WARNING_KIND_COUNT][20] = {"attribute-warning", "frame-larger-than", "stack-usage"};

static bool take(const char **text, const char *word)
{
    bool is_there = strncmp(*text, word, strlen(word)) == 0;
    *text += is_there ? strlen(word) : 0;
    return is_there;
}

/* A size may have a unit, such as kB or KiB. */
static bool read_limit(const char *text, uint64_t *limit)
{
    static const char prefixes[] = "KMGTPE";
    char *unit;
    *limit = strtoull(text, &unit, 10);
    if (*text < '0' || *text > '9' || !*unit)
        return *text >= '0' && *text <= '9';
    const char *prefix = strchr(prefixes, *unit == 'k' ? 'K' : *unit);
    uint64_t factor = strcmp(unit + 1, "iB") == 0 ? 1024 : strcmp(unit + 1, "B") == 0 ? 1000 : 0;
    for (const char *each = prefixes; prefix && each <= prefix; each++)
        *limit = MIN(*limit, UINT32_MAX) * factor;
    return prefix && factor;
}

bool warnings_set(warning_settings *settings, const char *flag)
{
    if (strcmp(flag, "none") == 0)
        return settings->are_hidden = true;
    bool is_negated = take(&flag, "no-");
    if (strcmp(flag, "error") == 0) {
        settings->are_errors = !is_negated;
        return true;
    }
    bool sets_severity = take(&flag, "error=");
    warning_kind kind = 0;
    while (kind < WARNING_KIND_COUNT && !take(&flag, names[kind]))
        kind++;
    if (kind == WARNING_KIND_COUNT)
        return false;
    warning_setting *setting = &settings->kinds[kind];
    if (sets_severity) {
        setting->has_severity = true;
        setting->is_error = !is_negated;
    }
    if (!sets_severity || !is_negated)
        setting->is_off = is_negated;
    if (!take(&flag, "=") || !*flag)
        return !*flag;
    setting->has_limit = true;
    return kind != WARNING_CALL && read_limit(flag, &setting->limit);
}

typedef struct checker {
    const warning_settings *settings;
    const ir_module *module;
    const mach_function *function;
    buffer *out;
} checker;

/* Names the file, the problem and the function. */
static const char *describe(const checker *self, const char *severity, const char *message)
{
    return arena_printf(self->function->arena, "%s: %s: %s (in function '%.200s')", self->module->file_name, severity,
                        message, ir_symbol_at(self->module, self->function->symbol)->name);
}

static void warn(const checker *self, warning_kind kind, const char *message)
{
    const warning_setting *setting = &self->settings->kinds[kind];
    if (setting->is_off || self->settings->are_hidden)
        return;
    const char *ending = kind == WARNING_CALL ? "" : "=";
    if (setting->has_severity ? setting->is_error : self->settings->are_errors)
        guard_fail(self->function->arena->guard, "%s [-Werror=%s%s]", describe(self, "error", message), names[kind],
                   ending);
    buffer_printf(self->out, "%s [-W%s%s]\n", describe(self, "warning", message), names[kind], ending);
}

static void report_call(const checker *self, const ir_symbol *callee)
{
    arena *arena = self->function->arena;
    const char *error = ir_property_of(callee, "dontcall-error");
    const char *message =
        arena_printf(arena, "call to '%.200s' declared with attribute %s: %.1000s", callee->name,
                     error ? "error" : "warning", error ? error : ir_property_of(callee, "dontcall-warn"));
    if (error)
        guard_fail(arena->guard, "%s", describe(self, "error", message));
    warn(self, WARNING_CALL, message);
}

/* Only a call that is still in the code counts, whatever pass has removed the others. */
static void check_calls(const checker *self, const module_plan *plan)
{
    FOR_EACH (const mach_insn, insn, self->function->code.insns) {
        const mach_site *site = mach_is_pseudo(insn) ? NULL : mach_site_of(self->function, insn);
        if (site && site->symbol != NONE && plan->symbols[site->symbol].reports_calls)
            report_call(self, ir_symbol_at(self->module, site->symbol));
    }
}

/* Like GCC, this counts variables and spills, but neither saved registers nor the arguments of calls. */
static void check_frame(const checker *self)
{
    const mach_function *function = self->function;
    const warning_setting *setting = &self->settings->kinds[WARNING_FRAME];
    uint64_t limit = ir_number_property(ir_symbol_at(self->module, function->symbol), "warn-stack-size",
                                        setting->has_limit ? setting->limit : UINT64_MAX);
    uint32_t others = function->frame.outgoing_size +
                      sizeof(double) * count_ones(function->code.saved & FLOAT_REGISTERS) +
                      target_word_size(function->target) * count_ones(function->code.saved & GENERAL_REGISTERS);
    uint32_t size = (function->code.frame_size - MIN(others, function->code.frame_size)) &
                    -target_stack_alignment(function->target);
    if (size > limit)
        warn(self, WARNING_FRAME,
             arena_printf(function->arena, "the frame size of %u bytes is larger than %" PRIu64 " bytes", size, limit));
}

static void check_stack(const checker *self)
{
    const mach_function *function = self->function;
    const warning_setting *setting = &self->settings->kinds[WARNING_STACK];
    if (setting->has_limit && function->frame.moves_stack)
        warn(self, WARNING_STACK, "stack usage might be unbounded");
    else if (setting->has_limit && function->code.frame_size > setting->limit)
        warn(self, WARNING_STACK, arena_printf(function->arena, "stack usage is %u bytes", function->code.frame_size));
}

void warnings_check(const warning_settings *settings, const module_plan *plan, const mach_function *function,
                    buffer *out)
{
    checker self = {settings, plan->module, function, out};
    if (plan->reports_calls)
        check_calls(&self, plan);
    check_frame(&self);
    check_stack(&self);
}

/* Only debug information knows the file and the line of a function, and nothing knows its column. */
const char *warnings_describe_stack(arena *arena, const ir_module *module, const mach_function *function)
{
    const ir_symbol *symbol = ir_symbol_at(module, function->symbol);
    const ir_debug_info *info = &module->debug;
    const ir_description *source = ir_metadata_as(info, symbol->function->subprogram, METADATA_SUBPROGRAM).description;
    const ir_description *file = source ? ir_metadata_as(info, source->file, METADATA_FILE).description : NULL;
    ir_metadata name = ir_metadata_as(info, file ? file->name : NONE, METADATA_STRING);
    const char *path = file ? arena_string(arena, name.text, name.count) : module->source_name;
    uint32_t slack = function->frame.alignment - target_stack_alignment(function->target); /* for realigning $sp */
    return arena_printf(arena, "%s:%u:0:%s\t%u\t%s\n", path, source ? source->line : 0, symbol->name,
                        function->code.frame_size + slack, function->frame.moves_stack ? "dynamic" : "static");
}
