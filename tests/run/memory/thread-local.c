// Each thread has its own copy under all four models, also of hidden variables that another object defines.
// RUN: %execute %s --gcc %s --cflags=-fPIC --ldflags=-pthread
// RUN: %execute %s --gcc %s --cflags=-fPIC --ldflags=-pthread --dynamic --on o32-be,n32,n64
// RUN: %execute %s --gcc %s --ldflags=-pthread --no-pic --asm --on o32,n64-be
// RUN: %execute %s --gcc %s --ldflags=-pthread --on mips16
#include <pthread.h>

#include "../Inputs/check.h"

#ifdef PEER
__thread int foreign = 5;
__attribute__((visibility("hidden"))) __thread int foreign_hidden = 6;
int sum_of_foreign(void)
{
    return foreign + foreign_hidden;
}
#else
extern __thread int foreign;
extern __attribute__((visibility("hidden"))) __thread int foreign_hidden;
int sum_of_foreign(void);

#define MODEL(name) __attribute__((tls_model(name))) __thread
MODEL("global-dynamic") int general = 1;
static MODEL("local-dynamic") short local = 2;
MODEL("initial-exec") long long initial = 3;
MODEL("local-exec") double exec = 4;
static __thread _Alignas(64) char far_zeros[100000];

static NOINLINE void add(int amount)
{
    general += amount, local += amount, initial += amount, exec += amount;
    foreign += amount, foreign_hidden += amount, far_zeros[99999] += amount;
}

static void *use(void *amount)
{
    int n = (int)(intptr_t)amount;
    add(n);
    CHECK(general == 1 + n && local == 2 + n && initial == 3 + n && exec == 4 + n);
    CHECK(sum_of_foreign() == 11 + 2 * n && far_zeros[99999] == n && (uintptr_t)OPAQUE(&far_zeros[0]) % 64 == 0);
    return &general;
}

int main(void)
{
    use((void *)10);
    pthread_t thread;
    void *theirs;
    CHECK(pthread_create(&thread, NULL, use, (void *)20) == 0 && pthread_join(thread, &theirs) == 0);
    CHECK(theirs != &general && general == 11);
    return failures != 0;
}
#endif
