/* A runtime's whole life, many times over: modules that fail, chaining, freeing and forking.  The code must stay right
 * in every process, and memory must stay flat.  An argument sets the number of rounds. */
#include "check.h"

#include <dirent.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BLOCKS = 16, USUAL_ROUNDS = 12, LARGE_SIZE = 1 << 20, UNCHAINED = -1 };

static fixture test;
static size_t heap_size;

static void *allocate(void *user, size_t size)
{
    *(size_t *)user += size;
    return malloc(size);
}

static void release(void *user, void *memory, size_t size)
{
    *(size_t *)user -= size;
    free(memory);
}

/* What the process holds.  Code lies in memory files, whose size says how many pages they really have. */
typedef struct usage {
    size_t heap, code, descriptors, mappings;
} usage;

static usage measure(void)
{
    usage now = {.heap = heap_size};
    DIR *folder = opendir("/proc/self/fd");
    CHECK(folder);
    for (const struct dirent *entry; (entry = readdir(folder)); now.descriptors++) {
        char target[64] = "";
        struct stat status;
        if (readlinkat(dirfd(folder), entry->d_name, target, sizeof target - 1) > 0 && strstr(target, "hilo-jit") &&
            fstatat(dirfd(folder), entry->d_name, &status, 0) == 0)
            now.code += (size_t)status.st_blocks * S_BLKSIZE;
    }
    closedir(folder);
    char line[512];
    FILE *maps = fopen("/proc/self/maps", "r");
    CHECK(maps);
    while (fgets(line, sizeof line, maps))
        now.mappings += strstr(line, "hilo-jit") != NULL;
    fclose(maps);
    return now;
}

typedef enum flaw { NO_FLAW, WRONG_TYPE, UNENDED_BLOCK, UNDEFINED_SYMBOL, FLAWS } flaw;

/* int f(int *sum) adds a number to the sum, and takes its exit.  The module also has a constant of some size. */
static hilo_code *build(int addend, size_t padding, flaw flaw)
{
    hilo_module *module = hilo_module_create(test.context, test.options);
    hilo_data(module, "padding", NULL, padding, 1, HILO_CONSTANT);
    hilo_function *f = hilo_function_create(module, "f", hilo_signature(module, HILO_I32, TYPES(HILO_POINTER)), 0);
    hilo_value address = flaw == UNDEFINED_SYMBOL ? hilo_address(f, "nowhere") : hilo_parameter(f, 0);
    hilo_value number = hilo_integer(f, flaw == WRONG_TYPE ? HILO_U8 : HILO_I32, addend);
    hilo_store(f, address, hilo_binary(f, HILO_ADD, hilo_load(f, HILO_I32, address, 0), number), 0);
    if (flaw != UNENDED_BLOCK)
        hilo_direct_exit(f, &address, 1, UNCHAINED);
    hilo_code *code = hilo_jit_compile(test.jit, module);
    hilo_module_destroy(module);
    CHECK(!code == (flaw != NO_FLAW) && !code == !!hilo_error(test.context));
    return code;
}

/* Blocks that are chained in a row. */
static hilo_code *blocks[BLOCKS];
static int addends[BLOCKS];

static void check_chain(void)
{
    int sum = 0, expected = 0;
    for (size_t i = 0; i < BLOCKS; i++)
        expected += addends[i];
    CHECK(FUNCTION(blocks[0], "f", int, int *)(&sum) == UNCHAINED && sum == expected);
}

static void chain(size_t from)
{
    if (from < BLOCKS - 1 && blocks[from] && blocks[from + 1])
        CHECK(hilo_chain(blocks[from], (hilo_exit){0}, hilo_code_address(blocks[from + 1], "f")).size);
}

/* Replaces a block, after one try that fails.  The old block is cut off while that error stands. */
static void replace(size_t index, int addend)
{
    build(addend, 1, 1 + (index + (size_t)addend) % (FLAWS - 1));
    for (int times = 0; index && blocks[index - 1] && times < 2; times++)
        CHECK(hilo_unchain(blocks[index - 1], (hilo_exit){0}).size);
    hilo_code_free(blocks[index]);
    hilo_clear_error(test.context);
    blocks[index] = build(addend, 1 + index * index * 40, NO_FLAW);
    addends[index] = addend;
    chain(index);
    chain(index - 1);
}

static void replace_some(int seed)
{
    for (size_t i = (size_t)seed % 2; i < BLOCKS; i += 2)
        replace(i, 100 * seed + (int)i);
    check_chain();
}

/* The parent and the child take turns at replacing code that the other still runs. */
static void fork_once(int round)
{
    int turn[2];
    char signal = 0;
    CHECK(pipe(turn) == 0);
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        close(turn[1]);
        if (round % 2)
            CHECK(read(turn[0], &signal, 1) == 1);
        check_chain();
        replace_some(round + 1000);
        hilo_context_destroy(test.context);
        _exit(heap_size != 0);
    }
    if (round % 2)
        replace_some(round + 2000);
    CHECK(write(turn[1], &signal, 1) == 1);
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    close(turn[0]);
    close(turn[1]);
    check_chain();
}

static void test_pages_go_back(void)
{
    size_t before = measure().code;
    hilo_code *code = build(1, LARGE_SIZE, NO_FLAW);
    CHECK(measure().code >= before + LARGE_SIZE);
    hilo_code_free(code);
    CHECK(measure().code == before);
}

int main(int count, char **arguments)
{
    int rounds = count > 1 ? (int)strtol(arguments[1], NULL, 10) : USUAL_ROUNDS;
    test.context = hilo_context_create(&(hilo_allocator){allocate, release, &heap_size});
    test.jit = hilo_jit_create(test.context, NULL, NULL, HILO_JIT_UNWIND | HILO_JIT_GDB);
    for (size_t i = 0; i < BLOCKS; i++)
        replace(i, (int)i);
    test_pages_go_back();

    usage early = {0};
    for (int round = 0; round < rounds; round++) {
        fork_once(round);
        replace_some(round);
        early = round == 1 ? measure() : early;
    }
    usage late = measure();
    printf("heap %zu then %zu; code %zu then %zu\n", early.heap, late.heap, early.code, late.code);
    CHECK(late.heap == early.heap && late.code == early.code);
    CHECK(late.descriptors == early.descriptors && late.mappings == early.mappings);
    hilo_context_destroy(test.context);
    CHECK(heap_size == 0 && measure().mappings == 0);
    return 0;
}
