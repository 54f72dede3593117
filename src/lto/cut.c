/* Cuts a merged module into several, so that the code of each can reach its GOT entries.
 *
 * $gp reaches 64 KiB.  A linker makes more than one GOT when a program needs more, but all the code of one object must
 * use the same GOT.  So functions are taken in order, and a new piece starts when the symbols that they name might
 * overflow it.  This comes before the plan of each piece, which then knows nothing of the other pieces' conventions. */
#include "ir/edit/import.h"
#include "ir/edit/references.h"
#include "lto/link.h"
#include "plan/plan.h"

/* The rest of a GOT is left for library routines and for the pages of jump tables and literals. */
enum { GOT_BYTES_FOR_SYMBOLS = 56 << 10 };

typedef struct cutter {
    ir_module *module;
    lto_cut cut;
    uint32_t user;         /* the symbol whose references are being visited */
    uint32_t *leaders;     /* by symbol: a forest whose trees must each stay in one piece */
    uint32_t *counted_for; /* by symbol: the last piece whose GOT has an entry for it */
    uint32_t entry_count;  /* of the last piece */
    bool *is_shared;       /* by symbol: a piece other than its own names it */
} cutter;

static uint32_t leader_of(const cutter *self, uint32_t symbol)
{
    while (self->leaders[symbol] != symbol)
        symbol = self->leaders[symbol] = self->leaders[self->leaders[symbol]];
    return symbol;
}

static void tie(const cutter *self, uint32_t first, uint32_t second)
{
    self->leaders[leader_of(self, first)] = leader_of(self, second);
}

/* No relocation can name the label of another object, or make a symbol an alias of one there. */
static void tie_reference(uint32_t *symbol, bool is_label, void *data)
{
    const cutter *self = data;
    if (is_label || ir_symbol_at(self->module, self->user)->kind >= IR_ALIAS)
        tie(self, self->user, *symbol);
}

static void visit(cutter *self, uint32_t user, ir_reference_visitor *visitor)
{
    self->user = user;
    if (ir_symbol_at(self->module, user)->is_defined)
        ir_visit_references(ir_symbol_at(self->module, user), visitor, self);
}

/* Nor can one hold the distance between two symbols of other objects. */
static void find_leaders(cutter *self)
{
    for (uint32_t i = 0; i < self->module->symbols.count; i++)
        self->leaders[i] = i;
    for (uint32_t i = 0; i < self->module->symbols.count; i++) {
        const ir_symbol *symbol = ir_symbol_at(self->module, i);
        visit(self, i, tie_reference);
        if (symbol->kind != IR_VARIABLE || !symbol->is_defined)
            continue;
        FOR_EACH (const ir_reference, reference, symbol->data->references) {
            if (reference->base.symbol != NONE)
                tie(self, reference->base.symbol, reference->place.symbol);
            if (reference->base.symbol != NONE)
                tie(self, reference->base.symbol, i);
        }
    }
}

static void put_in_last_piece(const cutter *self, uint32_t symbol)
{
    uint32_t *piece = &self->cut.pieces[leader_of(self, symbol)];
    *piece = MIN(*piece, self->cut.count - 1);
}

static void count_entry(uint32_t *symbol, bool is_label, void *data)
{
    (void)is_label;
    cutter *self = data;
    self->entry_count += self->counted_for[*symbol] != self->cut.count;
    self->counted_for[*symbol] = self->cut.count;
}

/* A variable goes with its first user, unless it has to keep its place in a named section. */
static void attract_variable(uint32_t *symbol, bool is_label, void *data)
{
    (void)is_label;
    const cutter *self = data;
    const ir_symbol *variable = ir_symbol_at(self->module, *symbol);
    if (variable->kind == IR_VARIABLE && !variable->section)
        put_in_last_piece(self, *symbol);
}

static void assign_pieces(cutter *self, uint32_t most_entries)
{
    uint32_t count = self->module->symbols.count;
    for (uint32_t i = 0; i < count; i++) {
        if (ir_symbol_at(self->module, i)->kind != IR_FUNCTION || !ir_symbol_at(self->module, i)->is_defined)
            continue;
        bool is_empty = !self->entry_count;
        visit(self, i, count_entry);
        if (self->entry_count > most_entries && !is_empty) {
            self->cut.count++;
            self->entry_count = 0;
            visit(self, i, count_entry);
        }
        put_in_last_piece(self, i);
        visit(self, i, attract_variable);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t piece = self->cut.pieces[leader_of(self, i)];
        self->cut.pieces[i] = piece == NONE ? 0 : piece;
    }
}

static void note_sharing(uint32_t *symbol, bool is_label, void *data)
{
    (void)is_label;
    const cutter *self = data;
    self->is_shared[*symbol] |= self->cut.pieces[*symbol] != self->cut.pieces[self->user];
}

/* The first piece has all the constructors and destructors, which keeps their order. */
static void share_symbols(cutter *self, uint32_t serial)
{
    ir_module *module = self->module;
    for (uint32_t i = 0; i < module->symbols.count; i++)
        visit(self, i, note_sharing);
    FOR_EACH (const ir_initialiser, entry, module->constructors)
        self->is_shared[entry->function] |= self->cut.pieces[entry->function] != 0;
    FOR_EACH (const ir_initialiser, entry, module->destructors)
        self->is_shared[entry->function] |= self->cut.pieces[entry->function] != 0;

    for (uint32_t i = 0; i < module->symbols.count; i++) {
        ir_symbol *symbol = ir_symbol_at(module, i);
        if (!self->is_shared[i] || !ir_is_local(symbol))
            continue;
        symbol->name = arena_printf(module->arena, "%s.lto.%u", symbol->name, serial);
        symbol->linkage = LINKAGE_EXTERNAL;
        symbol->visibility = VISIBILITY_HIDDEN;
    }
}

lto_cut lto_plan_cut(ir_module *module, const target *target, uint32_t serial)
{
    arena *arena = module->arena;
    uint32_t count = module->symbols.count;
    uint32_t most_entries = GOT_BYTES_FOR_SYMBOLS / module->pointer_size;
    if (!plan_uses_got(target) || count <= most_entries)
        return (lto_cut){1, NULL};
    cutter self = {.module = module,
                   .cut = {1, arena_indices(arena, count)},
                   .leaders = NEW_UNSET(arena, uint32_t, count),
                   .counted_for = arena_indices(arena, count),
                   .is_shared = NEW_ARRAY(arena, bool, count)};
    find_leaders(&self);
    assign_pieces(&self, most_entries);
    share_symbols(&self, serial);
    return self.cut;
}

/* A piece shares its functions and data with the whole, so its symbols keep their numbers. */
ir_module *lto_cut_piece(arena *arena, const ir_module *whole, lto_cut cut, uint32_t piece)
{
    ir_module *module = arena_copy(arena, whole, sizeof *whole);
    module->arena = arena;
    module->names = (name_map){0};
    COPY_INTO(arena, module->symbols);
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        ir_symbol *symbol = ir_symbol_at(module, i);
        name_map_entry(&module->names, arena, symbol->name, strlen(symbol->name))->value = i;
        if (!symbol->is_defined || cut.pieces[i] == piece)
            continue;
        ir_symbol_kind kind = symbol->kind >= IR_ALIAS ? ir_symbol_at(whole, symbol->target)->kind : symbol->kind;
        *symbol = ir_declaration_of(symbol);
        symbol->kind = (uint8_t)kind;
    }
    if (piece)
        module->constructors.count = module->destructors.count = 0;
    return module;
}
