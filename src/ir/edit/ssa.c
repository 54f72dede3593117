/* Turns variables into SSA form, after Cytron and others, "Efficiently computing static single assignment form".
 *
 * A variable that some block reads before setting it gets a phi wherever two of its values meet.  A walk down the
 * dominator tree then gives each read and each phi its operands.  Blocks go by their numbers in the graph. */
#include "ir/edit/ssa.h"

#include "ir/edit/emit.h"

/* An item of one of the lists of numbers, which share a pool. */
typedef struct link {
    uint32_t item, next;
} link;

typedef struct variable {
    uint32_t setters; /* a list of blocks */
    /* The block whose first event sets the variable and dominates all others, if any.  No phi is needed elsewhere
     * than below it, which spares the variables of an inner scope the phis of the loops around them. */
    uint32_t scope;
    uint32_t last_block; /* of its events so far */
    bool is_live_in;     /* some block reads it before setting it */
    ir_value value;      /* at this point of the walk */
} variable;

typedef struct undo {
    uint32_t variable, block;
    ir_value value;
} undo;

typedef struct ssa {
    arena *scratch;
    ir_function *function;
    const cfg *graph;
    const ssa_event *events;
    variable *variables;
    ssa_events phis;
    VECTOR(link) links;
    uint32_t *preorder;
    uint32_t *first_event, *next_event; /* by block, and by event */
    uint32_t *frontiers;                /* by block: a list of blocks */
    uint32_t *block_phis;               /* by block: a list of indices in `phis` */
    VECTOR(undo) history;
} ssa;

#define FOR_EACH_LINK(at, self, head) for (uint32_t at = (head); (at) != NONE; (at) = (self)->links.items[at].next)

static void prepend(ssa *self, uint32_t *head, uint32_t item)
{
    PUSH(self->scratch, self->links, (link){item, *head});
    *head = self->links.count - 1;
}

static void find_frontiers(ssa *self)
{
    const cfg *graph = self->graph;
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

static void sort_events(ssa *self, uint32_t count)
{
    self->first_event = arena_indices(self->scratch, self->graph->block_count);
    self->next_event = NEW_UNSET(self->scratch, uint32_t, count);
    for (uint32_t i = count; i-- > 0;) {
        const ssa_event *event = &self->events[i];
        uint32_t block = self->graph->renumbered[event->block];
        if (block != NONE) {
            self->next_event[i] = self->first_event[block];
            self->first_event[block] = i;
        } else if (!event->is_set) {
            ir_node_at(self->function, event->value)->a = self->variables[event->variable].value;
        }
    }
}

/* The blocks must come in the preorder of the dominator tree. */
static void survey_block(ssa *self, uint32_t block)
{
    for (uint32_t i = self->first_event[block]; i != NONE; i = self->next_event[i]) {
        const ssa_event *event = &self->events[i];
        variable *own = &self->variables[event->variable];
        if (own->last_block == NONE && event->is_set)
            own->scope = block;
        else if (own->scope != NONE && !cfg_dominates(self->graph, own->scope, block))
            own->scope = NONE;
        own->is_live_in |= own->last_block != block && !event->is_set;
        own->last_block = block;
        if (event->is_set && (own->setters == NONE || self->links.items[own->setters].item != block))
            prepend(self, &own->setters, block);
    }
}

static void add_phi(ssa *self, uint32_t index, uint32_t block)
{
    const cfg_block *info = &self->graph->blocks[block];
    type_id type = ir_type_of(self->function, self->variables[index].value);
    ir_value phi = ir_add_node(self->function, ir_phi_node(self->function, type, info->entry_count));
    ir_insert_after(self->function, info->original, NONE, phi);
    prepend(self, &self->block_phis[block], self->phis.count);
    PUSH(self->scratch, self->phis, (ssa_event){index, info->original, phi, true});
}

static bool is_in_scope(const ssa *self, const variable *own, uint32_t block)
{
    return own->scope == NONE || (own->scope != block && cfg_dominates(self->graph, own->scope, block));
}

static void place_phis(ssa *self, uint32_t count)
{
    /* By block: the last variable for which it got a phi, and for which its frontier was visited. */
    uint32_t *has_phi = arena_indices(self->scratch, self->graph->block_count);
    uint32_t *visited = arena_indices(self->scratch, self->graph->block_count);
    for (uint32_t index = 0; index < count; index++) {
        variable *own = &self->variables[index];
        while (own->is_live_in && own->setters != NONE) {
            uint32_t block = self->links.items[own->setters].item;
            own->setters = self->links.items[own->setters].next;
            FOR_EACH_LINK (at, self, visited[block] == index ? NONE : self->frontiers[block]) {
                uint32_t meeting = self->links.items[at].item;
                if (has_phi[meeting] != index && is_in_scope(self, own, meeting)) {
                    has_phi[meeting] = index;
                    add_phi(self, index, meeting);
                    prepend(self, &own->setters, meeting);
                }
            }
            visited[block] = index;
        }
    }
}

static void feed_phis(ssa *self, const cfg_edge *edge)
{
    FOR_EACH_LINK (at, self, self->block_phis[edge->to]) {
        const ssa_event *event = &self->phis.items[self->links.items[at].item];
        const ir_node *phi = ir_node_at(self->function, event->value);
        ir_list_of(self->function, phi)[edge->entry] = self->variables[event->variable].value;
        ir_list_of(self->function, phi)[phi->c + edge->entry] = self->graph->blocks[edge->from].original;
    }
}

static void apply_event(ssa *self, const ssa_event *event, uint32_t block)
{
    ir_value *current = &self->variables[event->variable].value;
    if (event->is_set) {
        PUSH(self->scratch, self->history, (undo){event->variable, block, *current});
        *current = event->value;
    } else {
        ir_node_at(self->function, event->value)->a = *current;
    }
}

static void rename_block(ssa *self, uint32_t block)
{
    while (self->history.count && !cfg_dominates(self->graph, LAST(self->history).block, block)) {
        undo last = POP(self->history);
        self->variables[last.variable].value = last.value;
    }
    FOR_EACH_LINK (at, self, self->block_phis[block])
        apply_event(self, &self->phis.items[self->links.items[at].item], block);
    for (uint32_t i = self->first_event[block]; i != NONE; i = self->next_event[i])
        apply_event(self, &self->events[i], block);
    for (uint32_t i = 0; i < self->graph->blocks[block].exit_count; i++)
        feed_phis(self, cfg_exit_edge(self->graph, block, i));
}

ssa_events ir_make_ssa(arena *scratch, ir_function *function, const cfg *graph, const index_vector *initial,
                       const ssa_events *events)
{
    ssa self = {.scratch = scratch,
                .function = function,
                .graph = graph,
                .events = events->items,
                .variables = NEW_UNSET(scratch, variable, initial->count),
                .preorder = cfg_preorder(scratch, graph),
                .block_phis = arena_indices(scratch, graph->block_count)};
    for (uint32_t i = 0; i < initial->count; i++)
        self.variables[i] = (variable){NONE, NONE, NONE, false, initial->items[i]};
    sort_events(&self, events->count);
    for (uint32_t i = 0; i < graph->block_count; i++)
        survey_block(&self, self.preorder[i]);
    find_frontiers(&self);
    place_phis(&self, initial->count);
    for (uint32_t i = 0; i < graph->block_count; i++)
        rename_block(&self, self.preorder[i]);
    return self.phis;
}
