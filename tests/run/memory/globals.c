// Initialisers, aliases, linkage, sections and constructors, in each way of linking.
// RUN: %execute %s --gcc %s --cflags=-fcommon | FileCheck %s
// RUN: %execute %s --gcc %s --cflags=-fcommon --dynamic --on o32,n32,n64-be | FileCheck %s
// RUN: %execute %s --gcc %s --cflags=-fcommon --dynamic --no-pic --on o32-be,n32,n64 | FileCheck %s
// RUN: %execute %s --gcc %s --cflags=-fcommon --asm --llc="-function-sections -data-sections" --on o32,n64-be | FileCheck %s
// CHECK: destructors: late early
#include <wchar.h>

#include "../Inputs/check.h"

int shared_common;

#ifdef PEER
int overridden_data = 2;
int overridden_function(void)
{
    return 2;
}
__attribute__((visibility("hidden"))) int hidden_data[4] = {1, 2, 3, 4};
void *address_of_puts(void)
{
    return (void *)puts;
}
void set_common(void)
{
    shared_common = 8;
}
#else
__attribute__((weak)) int overridden_data = 1;
__attribute__((weak)) int overridden_function(void)
{
    return 1;
}
extern __attribute__((visibility("hidden"))) int hidden_data[4];
extern __attribute__((weak)) int absent_data, absent_function(void);
void *address_of_puts(void), set_common(void);

int table[20000] = {[0] = 1, [8191] = 2, [8192] = 3, [19999] = 4};
extern int table_alias[20000] __attribute__((alias("table")));
static int triple(int value)
{
    return 3 * value;
}
int triple_alias(int) __attribute__((alias("triple")));
__attribute__((visibility("protected"))) int größe = 5;
static char page[3] __attribute__((aligned(4096)));

struct node {
    char tag;
    const struct node *next;
    short numbers[3];
    long double weight;
    int (*function)(int);
    const void *address;
    unsigned small : 5, large : 20;
} ring[2] = {{'a', &ring[1], {-1, 2}, 0.1L, triple, &table[8192], 17, 0xabcde},
             {'b', ring, {0}, -2, NULL, "text" + 2, 0, 1}};
uintptr_t as_integer = (uintptr_t)&hidden_data[3] - 1;
void *external_function = (void *)puts;

static const int first_entry __attribute__((section("entries"), used)) = 30;
static const int second_entry __attribute__((section("entries"), used)) = 12;
extern const int __start_entries[], __stop_entries[];
static NOINLINE __attribute__((section(".text.apart"), aligned(64))) int apart(void)
{
    return triple(OPAQUE(2));
}

static volatile int order;
static __attribute__((constructor)) void construct_last(void)
{
    order = order * 10 + 3;
}
static __attribute__((constructor(300))) void construct_second(void)
{
    order = order * 10 + 2;
}
static __attribute__((constructor(200))) void construct_first(void)
{
    order = order * 10 + 1;
}
static __attribute__((destructor(200))) void destroy_last(void)
{
    puts(" early");
}
static __attribute__((destructor)) void destroy_first(void)
{
    printf("destructors: late");
}

int main(void)
{
    CHECK(order == 123);
    CHECK(overridden_data == 2 && overridden_function() == 2 && hidden_data[2] == 3 && größe == 5);
    CHECK(!&absent_data && !absent_function);
    CHECK(address_of_puts() == (void *)puts && external_function == (void *)puts);
    set_common();
    CHECK(shared_common == 8);
    CHECK(table[0] + table[8191] + table_alias[8192] + table[19999] == 10 && triple_alias(OPAQUE(4)) == 12);
    CHECK((uintptr_t)OPAQUE(&page[0]) % 4096 == 0 && as_integer + 1 == (uintptr_t)&hidden_data[3]);
    const struct node *node = OPAQUE(&ring[0]);
    CHECK(node->next->next == node && node->numbers[0] == -1 && node->numbers[2] == 0 && node->weight == 0.1L);
    CHECK(node->function(2) == 6 && *(const int *)node->address == 3 && node->small == 17 && node->large == 0xabcde);
    CHECK(strcmp(node->next->address, "xt") == 0 && wcslen(OPAQUE(&L"wide\0rest"[0]) + 5) == 4);
    CHECK(__stop_entries - __start_entries == 2 && __start_entries[0] + __start_entries[1] == 42);
    CHECK(apart() == 6 && (uintptr_t)OPAQUE(&apart) % 64 == 0);
    return failures != 0;
}
#endif
