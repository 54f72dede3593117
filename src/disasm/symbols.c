/* Sorts the symbols of an image, with those that objdump prefers first at each address, and searches them. */
#include "disasm/symbols.h"

#include <stdlib.h>

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* Some linkers name each input file's first address after the file. */
static bool looks_like_file(const char *name)
{
    size_t length = strlen(name);
    return length > 2 && name[length - 2] == '.' && (name[length - 1] == 'o' || name[length - 1] == 'a');
}

static unsigned rank(const hilo_image_symbol *symbol)
{
    return (unsigned)looks_like_file(symbol->name) << 4 | (unsigned)symbol->kind << 2 | (unsigned)symbol->binding;
}

static int compare_symbols(const void *left, const void *right)
{
    const hilo_image_symbol *a = *(const hilo_image_symbol *const *)left;
    const hilo_image_symbol *b = *(const hilo_image_symbol *const *)right;
    if (a->address != b->address)
        return ORDER(a->address, b->address);
    if (rank(a) != rank(b))
        return ORDER(rank(a), rank(b));
    if (a->size != b->size)
        return ORDER(b->size, a->size);
    if ((a->name[0] == '.') != (b->name[0] == '.'))
        return a->name[0] == '.' ? 1 : -1;
    int by_name = strcmp(a->name, b->name);
    return by_name ? by_name : ORDER(a, b);
}

disasm_symbols disasm_sort_symbols(arena *arena, const hilo_image *image)
{
    symbol_run all = {NEW_UNSET(arena, const hilo_image_symbol *, image->symbol_count), image->symbol_count};
    symbol_run *of_section = NEW_ARRAY(arena, symbol_run, image->section_count);
    for (size_t i = 0; i < all.count; i++) {
        all.items[i] = &image->symbols[i];
        if (image->symbols[i].section < image->section_count)
            of_section[image->symbols[i].section].count++;
    }
    qsort((void *)all.items, all.count, sizeof *all.items, compare_symbols);

    for (size_t i = 0; i < image->section_count; i++)
        of_section[i] = (symbol_run){NEW_UNSET(arena, const hilo_image_symbol *, of_section[i].count), 0};
    for (size_t i = 0; i < all.count; i++) {
        size_t section = all.items[i]->section;
        if (section < image->section_count)
            of_section[section].items[of_section[section].count++] = all.items[i];
    }
    return (disasm_symbols){all, of_section};
}

size_t disasm_symbol_after(symbol_run run, uint64_t address)
{
    size_t low = 0;
    for (size_t high = run.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (run.items[middle]->address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t disasm_symbol_for(symbol_run run, uint64_t address)
{
    size_t after = disasm_symbol_after(run, address);
    uint64_t nearest = after ? run.items[after - 1]->address : 0;
    return nearest ? disasm_symbol_after(run, nearest - 1) : 0;
}
