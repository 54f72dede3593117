/* Growable arrays in an arena.  A zeroed vector is empty.  Growing a vector moves its items, so it invalidates pointers
 * to them. */
#ifndef HILO_BASE_VECTOR_H
#define HILO_BASE_VECTOR_H

#include "base/arena.h"

#define VECTOR(type)                                                                                                   \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        uint32_t count, capacity;                                                                                      \
    }

typedef VECTOR(uint32_t) index_vector;

/* Makes room for `extra` more items. */
#define RESERVE(arena, vector, extra)                                                                                  \
    (RARELY((vector).capacity - (vector).count < (extra))                                                              \
         ? (void)((vector).items = vector_grow((arena), (vector).items, &(vector).capacity,                            \
                                               (uint64_t)(vector).count + (extra), sizeof *(vector).items))            \
         : (void)0)

/* Appends an item, whose expression must not change the vector. */
#define PUSH(arena, vector, ...)                                                                                       \
    (RESERVE(arena, vector, 1), (vector).items[(vector).count] = (__VA_ARGS__), (void)(vector).count++)

/* Gives the vector a copy of its items in another arena, with no room to spare. */
#define COPY_INTO(arena, vector)                                                                                       \
    ((vector).items = arena_copy((arena), (vector).items, (vector).count * sizeof *(vector).items),                    \
     (vector).capacity = (vector).count)

#define POP(vector) ((vector).items[--(vector).count])
#define LAST(vector) ((vector).items[(vector).count - 1])

/* Visits a pointer to each item.  The body must not grow the vector. */
#define FOR_EACH(type, item, vector)                                                                                   \
    for (type *item = (vector).items, *item##_end = (vector).count ? (item) + (vector).count : (item);                 \
         (item) != item##_end; (item)++)

void *vector_grow(arena *arena, void *items, uint32_t *capacity, uint64_t needed, size_t item_size);

#endif
