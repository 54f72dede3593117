#include "base/sort.h"

enum { SHORT_RUN = 12 };

static void insertion_sort(uint64_t *keys, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        size_t place = i;
        for (; place && keys[place - 1] > key; place--)
            keys[place] = keys[place - 1];
        keys[place] = key;
    }
}

static void merge_sort(uint64_t *keys, size_t count, uint64_t *spare)
{
    if (count <= SHORT_RUN) {
        insertion_sort(keys, count);
        return;
    }
    size_t half = count / 2;
    merge_sort(keys, half, spare);
    merge_sort(keys + half, count - half, spare);
    if (keys[half - 1] <= keys[half])
        return;
    memcpy(spare, keys, half * sizeof *keys);
    size_t left = 0;
    size_t right = half;
    while (left < half && right < count) {
        bool take_right = keys[right] < spare[left];
        keys[left + right - half] = take_right ? keys[right] : spare[left];
        right += take_right;
        left += !take_right;
    }
    memcpy(keys + left + right - half, spare + left, (half - left) * sizeof *keys);
}

void sort_keys(arena *scratch, uint64_t *keys, size_t count)
{
    if (count <= SHORT_RUN)
        insertion_sort(keys, count);
    else
        merge_sort(keys, count, NEW_UNSET(scratch, uint64_t, count / 2));
}
