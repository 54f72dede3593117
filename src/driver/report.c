/* Prints a function between passes, as text for -print-after and as a Graphviz graph for -dot-cfg. */
#include "driver/report.h"

#include "ir/print.h"
#include "mach/print.h"

static const char *symbol_name(const void *module, uint32_t symbol)
{
    return ir_symbol_at(module, symbol)->name;
}

/* The passes take the legal function's edges from the graph, so only its printed copy has successors. */
static ir_function with_successors(const lowering *unit)
{
    ir_function copy = unit->legal;
    copy.blocks.items = arena_copy(unit->arena, copy.blocks.items, copy.blocks.count * sizeof(ir_block));
    copy.lists.items = arena_copy(unit->arena, copy.lists.items, copy.lists.count * sizeof(uint32_t));
    copy.lists.capacity = copy.lists.count;
    for (uint32_t index = 0; index < copy.blocks.count; index++) {
        ir_block *block = &copy.blocks.items[index];
        block->successor_count = unit->flow.graph.blocks[index].exit_count;
        block->successors = ir_add_list(&copy, block->successor_count);
        for (uint32_t i = 0; i < block->successor_count; i++)
            ir_successors(&copy, index)[i] = cfg_exit_edge(&unit->flow.graph, index, i)->to;
    }
    return copy;
}

void report_generic(buffer *out, const lowering *unit, const ir_function *function)
{
    ir_function printed = function == &unit->legal ? with_successors(unit) : *function;
    ir_print(out, unit->module, &printed);
}

void report_machine(buffer *out, const lowering *unit)
{
    mach_print(out, unit->machine, (mach_names){symbol_name, unit->module});
}

/* Writes text within a DOT string, with its lines aligned to the left. */
static void put_escaped(buffer *out, const char *text)
{
    for (; *text; text++) {
        if (*text == '"' || *text == '\\' || *text == '\n')
            buffer_byte(out, '\\');
        buffer_byte(out, *text == '\n' ? 'l' : (uint8_t)*text);
    }
}

void report_graph(buffer *out, const lowering *unit)
{
    const mach_function *function = unit->machine;
    buffer text = {.arena = unit->arena};
    buffer_text(out, "digraph \"");
    put_escaped(out, symbol_name(unit->module, unit->symbol));
    buffer_text(out, "\" {\n  node [shape=box, fontname=monospace];\n");
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        const mach_block *block = &function->blocks.items[index];
        if (index && !block->count && !block->exit_count)
            continue;
        text.size = 0;
        mach_print_block(&text, function, index, (mach_names){symbol_name, unit->module});
        buffer_printf(out, "  b%u [label=\"b%u:\\l", index, index);
        put_escaped(out, buffer_string(&text));
        buffer_text(out, "\"];\n");
        for (uint32_t i = 0; i < block->exit_count; i++)
            buffer_printf(out, "  b%u -> b%u [label=\"%d%%\"];\n", index, block->exits[i].to,
                          (int)(100 * block->exits[i].probability));
    }
    buffer_text(out, "}\n");
}
