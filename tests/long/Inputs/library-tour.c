/* A walk through the parts of a C library that lean on the compiler most. */
#include <math.h>
#include <pthread.h>
#include <regex.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static __thread int own = 1;
static sigjmp_buf landing;

static void *multiply(void *factor)
{
    return (void *)(long)(own *= (int)(long)factor);
}

static void escape(int number)
{
    siglongjmp(landing, number);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

int main(void)
{
    // CHECK: 2.718281828459 0.841471 1e+300 -9223372036854775807
    double one = strtod("1.0", NULL);
    printf("%.12f %g %g %lld\n", exp(one), sin(one), pow(10 * one, 300), strtoll("-0x7fffffffffffffff", NULL, 0));

    // CHECK-NEXT: branch delay slot
    char *words[] = {strdup("slot"), strdup("branch"), strdup("delay")};
    qsort(words, 3, sizeof *words, by_text);
    printf("%s %s %s\n", words[0], words[1], words[2]);

    // CHECK-NEXT: match at 4, 2001-09-09
    regex_t pattern;
    regmatch_t match;
    char date[16];
    regcomp(&pattern, "r[0-9]+k?", REG_EXTENDED);
    regexec(&pattern, "the r4000", 1, &match, 0);
    strftime(date, sizeof date, "%F", gmtime(&(time_t){1000000000}));
    printf("match at %d, %s\n", (int)match.rm_so, date);

    // CHECK-NEXT: theirs 7, ours 1
    pthread_t thread;
    void *theirs;
    pthread_create(&thread, NULL, multiply, (void *)7);
    pthread_join(thread, &theirs);
    printf("theirs %ld, ours %d\n", (long)theirs, own);

    // CHECK-NEXT: escaped
    signal(SIGUSR1, escape);
    if (sigsetjmp(landing, 1) == 0)
        return raise(SIGUSR1) + 1;
    puts("escaped");
    return 0;
}
