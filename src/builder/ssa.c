/* Turns variables into SSA form, after Cytron and others, "Efficiently computing static single assignment form".
 *
 * A variable that some block reads before setting it gets a phi wherever two of its values meet.  A walk down the
 * dominator tree then gives each read, which is a COPY, and each phi their operands.  Later passes drop the copies
 * and the phis that nothing uses. */
#include "builder/builder.h"

#include "cfg/cfg.h"

/* Lists of numbers, which share one pool. */
typedef struct link {
    uint32_t item, next;
} link;

typedef struct undo {
    uint32_t variable, block;
    ir_value value;
} undo;

/* Blocks go by their numbers in the graph. */
typedef struct ssa {
    hilo_function *function;
    ir_function *ir;
    arena *scratch;
    cfg graph;
    VECTOR(link) links;
    uint32_t *frontiers; /* by block: a list of blocks */
    uint32_t *events;    /* by block: a list of events, in order, with its phis first as sets */
    uint32_t first_phi;  /* the events from this one on are phis */
    ir_value *values;    /* by variable: its value at this point of the walk */
    VECTOR(undo) history;
} ssa;

#define FOR_EACH_LINK(at, self, head) for (uint32_t at = (head); (at) != NONE; (at) = (self)->links.items[at].next)

static void prepend(ssa *self, uint32_t *head, uint32_t item)
{
    PUSH(self->scratch, self->links, (link){item, *head});
    *head = self->links.count - 1;
}

static void make_graph(ssa *self)
{
    const ir_function *ir = self->ir;
    uint32_t *first_exit = NEW_UNSET(self->scratch, uint32_t, ir->blocks.count + 1);
    VECTOR(cfg_exit) exits = {0};
    for (uint32_t block = 0; block < ir->blocks.count; block++) {
        first_exit[block] = exits.count;
        for (uint32_t i = 0; i < ir->blocks.items[block].successor_count; i++)
            PUSH(self->scratch, exits, (cfg_exit){ir_successors(ir, block)[i], 1});
    }
    first_exit[ir->blocks.count] = exits.count;
    cfg_outline outline = {ir->blocks.count, first_exit, exits.items, NULL};
    self->graph = cfg_order(self->scratch, &outline);
    cfg_analyse(self->scratch, &self->graph, &outline);
}

static void find_frontiers(ssa *self)
{
    const cfg *graph = &self->graph;
    self->frontiers = arena_indices(self->scratch, graph->block_count);
    for (uint32_t block = 0; block < graph->block_count; block++) {
        for (uint32_t i = 0; i < graph->blocks[block].entry_count; i++) {
            uint32_t runner = cfg_entry_edge(graph, block, i)->from;
            for (; runner != graph->blocks[block].dominator; runner = graph->blocks[runner].dominator) {
                uint32_t *head = &self->frontiers[runner];
                if (*head != NONE && self->links.items[*head].item == block)
                    break;
                prepend(self, head, block);
            }
        }
    }
}

static type_id type_of(const ssa *self, uint32_t variable)
{
    return builder_type_at(self->function->module, self->function->variables.items[variable].type)->ir;
}

static void add_phi(ssa *self, uint32_t variable, uint32_t block)
{
    const cfg_block *info = &self->graph.blocks[block];
    uint32_t list = ir_add_list(self->ir, 2 * info->entry_count);
    ir_value phi = ir_add_node(
        self->ir, (ir_node){.op = IR_PHI, .type = type_of(self, variable), .b = list, .c = info->entry_count});
    ir_block *home = &self->ir->blocks.items[info->original];
    ir_node_at(self->ir, phi)->block = info->original;
    ir_node_at(self->ir, phi)->next = home->first;
    home->first = phi;
    prepend(self, &self->events[block], self->function->events.count);
    PUSH(self->ir->arena, self->function->events, (variable_event){variable, info->original, phi, true});
}

/* Lists each block's events, and each variable's blocks that set it.  Returns the set of variables that are read. */
static uint64_t *sort_events(ssa *self, uint32_t *setters)
{
    uint64_t *read = NEW_ARRAY(self->scratch, uint64_t, bitset_words(self->function->variables.count));
    self->events = arena_indices(self->scratch, self->graph.block_count);
    for (uint32_t i = self->function->events.count; i-- > 0;) {
        variable_event event = self->function->events.items[i];
        uint32_t block = self->graph.renumbered[event.block];
        if (block == NONE && !event.is_set)
            ir_node_at(self->ir, event.value)->a = self->values[event.variable];
        if (block == NONE)
            continue;
        prepend(self, &self->events[block], i);
        if (event.is_set)
            prepend(self, &setters[event.variable], block);
        else
            bitset_add(read, event.variable);
    }
    return read;
}

static void place_phis(ssa *self)
{
    uint32_t *setters = arena_indices(self->scratch, self->function->variables.count);
    const uint64_t *read = sort_events(self, setters);
    /* By block: the last variable for which it got a phi, and for which its frontier was visited. */
    uint32_t *has_phi = arena_indices(self->scratch, self->graph.block_count);
    uint32_t *visited = arena_indices(self->scratch, self->graph.block_count);
    self->first_phi = self->function->events.count;
    for (uint32_t variable = 0; variable < self->function->variables.count; variable++) {
        for (uint32_t *work = &setters[variable]; *work != NONE && bitset_has(read, variable);) {
            uint32_t block = self->links.items[*work].item;
            *work = self->links.items[*work].next;
            FOR_EACH_LINK (at, self, visited[block] == variable ? NONE : self->frontiers[block]) {
                uint32_t meeting = self->links.items[at].item;
                if (has_phi[meeting] != variable) {
                    has_phi[meeting] = variable;
                    add_phi(self, variable, meeting);
                    prepend(self, work, meeting);
                }
            }
            visited[block] = variable;
        }
    }
}

static void feed_phis(ssa *self, const cfg_edge *edge)
{
    FOR_EACH_LINK (at, self, self->events[edge->to]) {
        if (self->links.items[at].item < self->first_phi)
            return;
        const variable_event *event = &self->function->events.items[self->links.items[at].item];
        const ir_node *phi = ir_node_at(self->ir, event->value);
        ir_list_of(self->ir, phi)[edge->entry] = self->values[event->variable];
        ir_list_of(self->ir, phi)[phi->c + edge->entry] = self->graph.blocks[edge->from].original;
    }
}

static void rename_block(ssa *self, uint32_t block)
{
    while (self->history.count && !cfg_dominates(&self->graph, LAST(self->history).block, block)) {
        undo last = POP(self->history);
        self->values[last.variable] = last.value;
    }
    FOR_EACH_LINK (at, self, self->events[block]) {
        const variable_event *event = &self->function->events.items[self->links.items[at].item];
        ir_value *current = &self->values[event->variable];
        if (event->is_set) {
            PUSH(self->scratch, self->history, (undo){event->variable, block, *current});
            *current = event->value;
        } else {
            ir_node_at(self->ir, event->value)->a = *current;
        }
    }
    for (uint32_t i = 0; i < self->graph.blocks[block].exit_count; i++)
        feed_phis(self, cfg_exit_edge(&self->graph, block, i));
}

void builder_make_ssa(hilo_function *function, arena *scratch)
{
    ssa self = {.function = function, .ir = &function->ir, .scratch = scratch};
    self.values = NEW_UNSET(scratch, ir_value, function->variables.count);
    for (uint32_t variable = 0; variable < function->variables.count; variable++)
        self.values[variable] = builder_zero(function, type_of(&self, variable));
    make_graph(&self);
    find_frontiers(&self);
    place_phis(&self);

    uint32_t *preorder = NEW_UNSET(scratch, uint32_t, self.graph.block_count);
    for (uint32_t block = 0; block < self.graph.block_count; block++)
        preorder[self.graph.blocks[block].tree_start] = block;
    for (uint32_t i = 0; i < self.graph.block_count; i++)
        rename_block(&self, preorder[i]);
}
