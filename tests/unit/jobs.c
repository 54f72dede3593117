/* Every kind of job, while allocations fail and while other threads do the same. */
#include <hilo/hilo.h>

#include <pthread.h>
#include <stdio.h>

#include "base/buffer.h"
#include "base/name_map.h"
#include "jit/tools.h"
#include "unit.h"

/* Enough for the compiler to start its threads. */
enum { FUNCTIONS = 80, CLIENTS = 4, IMAGE_ADDRESS = 0x10000000 };

typedef struct inputs {
    hilo_bytes text, with_assembly, bitcode, assembly;
} inputs;

/* A job gives a hash of its result. */
typedef uint32_t job(hilo_context *context, const inputs *inputs);

static uint32_t hash(hilo_bytes bytes)
{
    return bytes.size ? name_hash(bytes.data, bytes.size) : 0;
}

static hilo_options *threaded(hilo_context *context)
{
    hilo_options *options = hilo_options_create(context);
    hilo_options_set(options, "-mtriple=mipsel-linux-gnu");
    hilo_options_set(options, "-relocation-model=pic");
    hilo_options_set(options, "-j4");
    return options;
}

static uint32_t compile_text(hilo_context *context, const inputs *inputs)
{
    return hash(hilo_compile(context, threaded(context), "input", inputs->text, HILO_ASSEMBLY));
}

static uint32_t compile_with_assembly(hilo_context *context, const inputs *inputs)
{
    return hash(hilo_compile(context, threaded(context), "input", inputs->with_assembly, HILO_OBJECT));
}

static uint32_t link_together(hilo_context *context, const inputs *inputs)
{
    const char *const flags[] = {"-mtriple=mipsel-linux-gnu", "-relocation-model=pic", "-j4", NULL};
    hilo_bytes object = hilo_compile(context, threaded(context), "input", inputs->text, HILO_OBJECT);
    hilo_lto *link = hilo_lto_create(context, "o32", false, flags);
    hilo_lto_file *file = hilo_lto_add(link, "input.o", hilo_lto_embed(context, object, inputs->text, flags), true);
    for (size_t i = 0; file && i < file->count; i++)
        file->symbols[i].resolution = i % 8 ? HILO_LTO_INTERNAL : HILO_LTO_EXPORTED;
    hilo_lto_objects objects = hilo_lto_compile(link);
    return objects.count ? hash(objects.items[0]) : 0;
}

static uint32_t compile_bitcode(hilo_context *context, const inputs *inputs)
{
    return hash(hilo_compile(context, threaded(context), "input", inputs->bitcode, HILO_OBJECT));
}

static uint64_t resolve(void *user, const char *name)
{
    (void)user;
    return 0x1000 * strlen(name);
}

static uint32_t load_text(hilo_context *context, const inputs *inputs)
{
    hilo_jit *jit = hilo_jit_create(context, resolve, NULL, 0);
    return hash(hilo_code_bytes(hilo_jit_compile_ir_at(jit, threaded(context), "input", inputs->text, IMAGE_ADDRESS)));
}

static uint32_t build_and_load(hilo_context *context, const inputs *inputs)
{
    (void)inputs;
    hilo_module *module = hilo_module_create(context, threaded(context));
    hilo_type signature = hilo_signature(module, HILO_I32, (hilo_type[]){HILO_I32}, 1);
    hilo_exit exit = {0};
    for (int i = 0; i < FUNCTIONS; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "f%d", i);
        hilo_function *f = hilo_function_create(module, name, signature, 0);
        hilo_variable sum = hilo_variable_create(f, HILO_I32);
        for (int j = 0; j < 4; j++) {
            hilo_value term = hilo_binary(f, HILO_XOR, hilo_get(f, sum), hilo_parameter(f, 0));
            hilo_set(f, sum, hilo_call(f, signature, hilo_address(f, i ? "f0" : "helper"), &term, 1));
            hilo_count(f);
        }
        exit = hilo_direct_exit(f, (hilo_value[]){hilo_get(f, sum)}, 1, i);
    }
    hilo_code *code = hilo_jit_compile_at(hilo_jit_create(context, resolve, NULL, 0), module, IMAGE_ADDRESS);
    hilo_chain(code, exit, IMAGE_ADDRESS);
    return hash(hilo_code_bytes(code));
}

static uint32_t assemble(hilo_context *context, const inputs *inputs)
{
    hilo_assembler *assembler = hilo_assembler_create(context, "mipsisa32r2el-linux-gnu");
    hilo_assembler_add(assembler, "input", inputs->assembly);
    hilo_bytes object;
    hilo_assemble(assembler, &object);
    return hash(object);
}

static bool add_hash(void *sum, hilo_bytes text)
{
    *(uint32_t *)sum += hash(text);
    return true;
}

static uint32_t list(hilo_context *context, const inputs *inputs)
{
    hilo_image_section section = {.name = ".text", .contents = inputs->text};
    uint32_t sum = 0;
    hilo_list_image(hilo_disassembler_create(context, "mips64r2", true),
                    &(hilo_image){.sections = &section, .section_count = 1}, &(hilo_listing_options){.arrows = true},
                    add_hash, &sum);
    return sum;
}

static job *const jobs[] = {compile_text, compile_with_assembly, compile_bitcode, link_together,
                            load_text,    build_and_load,        assemble,        list};

static hilo_bytes make_module(arena *arena, const char *more)
{
    buffer text = {.arena = arena};
    buffer_printf(&text, "%s\n@table = global [2 x ptr] [ptr @f0, ptr @f1]\ndeclare i64 @f0(ptr, i64)\n", more);
    for (int i = 1; i < FUNCTIONS; i++)
        buffer_printf(
            &text,
            "define i64 @f%d(ptr %%p, i64 %%n) uwtable {\nstart: br label %%loop\n"
            "loop: %%i = phi i64 [0, %%start], [%%next, %%loop]\n%%next = call i64 @f%d(ptr @table, i64 %%i)\n"
            "%%more = icmp ult i64 %%next, %%n\nbr i1 %%more, label %%loop, label %%end\nend: ret i64 %%i\n}\n",
            i, i / 2);
    return (hilo_bytes){text.data, text.size};
}

/* Large enough to be read in two batches, with debug information. */
static hilo_bytes make_bitcode(arena *arena)
{
    buffer bytes = {.arena = arena};
    /* NOLINTNEXTLINE(bugprone-command-processor,cert-env33-c) */
    FILE *compiler = popen("seq 150 | sed 's/.*/int f&(int *p, int n) { while (n--) *p += &; return *p; }/' | "
                           "clang --target=mipsel-linux-gnu -g -x c -c -emit-llvm - -o -",
                           "r");
    assert_non_null(compiler);
    for (int byte; (byte = getc(compiler)) != EOF;)
        buffer_byte(&bytes, (uint8_t)byte);
    assert_int_equal(pclose(compiler), 0);
    return (hilo_bytes){bytes.data, bytes.size};
}

static inputs make_inputs(arena *arena)
{
    static const char assembly[] = ".macro step to\n1: la $2, \\to\nbnez $2, 1b\n.word 1b - .\n.endm\n"
                                   ".cfi_startproc\n.rept 2000\nstep far\n.endr\n.cfi_endproc\n";
    return (inputs){make_module(arena, ""),
                    make_module(arena, "module asm \"nop\""),
                    make_bitcode(arena),
                    {assembly, sizeof assembly - 1}};
}

typedef struct trial {
    fixture *fixture;
    inputs inputs;
    uint32_t expected[COUNT_OF(jobs)];
    atomic_long until_failure;
} trial;

static int start_trial(void **state)
{
    static trial self;
    if (fixture_create(state) != 0)
        return -1;
    self.fixture = *state;
    self.inputs = make_inputs(fixture_arena(state));
    *state = &self;
    bool have_failed = false;
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        hilo_context *context = hilo_context_create(NULL);
        self.expected[i] = jobs[i](context, &self.inputs);
        if (hilo_error(context))
            print_error("%s\n", hilo_error(context));
        have_failed |= hilo_error(context) != NULL;
        hilo_context_destroy(context);
    }
    return have_failed;
}

static int end_trial(void **state)
{
    return fixture_destroy(&(void *){((trial *)*state)->fixture});
}

/* Only one allocation fails, so a failure that is ignored shows as success. */
static void *allocate_but_one(void *user, size_t size)
{
    trial *self = user;
    return self->until_failure-- == 0 ? NULL : fixture_allocate(self->fixture, size);
}

static void release(void *user, void *memory, size_t size)
{
    fixture_release(((trial *)user)->fixture, memory, size);
}

/* Returns whether the job came as far as that allocation. */
static bool fail_allocation(trial *self, size_t job, long allocation)
{
    size_t before = self->fixture->live_bytes;
    self->until_failure = allocation;
    hilo_context *context = hilo_context_create(&(hilo_allocator){allocate_but_one, release, self});
    uint32_t result = jobs[job](context, &self->inputs);
    bool was_reached = self->until_failure < 0;
    assert_int_equal(hilo_error(context) != NULL, was_reached);
    if (was_reached)
        assert_non_null(strstr(hilo_error(context), "out of memory"));
    else
        assert_int_equal(result, self->expected[job]);
    hilo_context_destroy(context);
    assert_int_equal(self->fixture->live_bytes, before);
    return was_reached;
}

static void every_allocation_may_fail(void **state)
{
    for (size_t job = 0; job < COUNT_OF(jobs); job++) {
        long allocation = 0;
        while (fail_allocation(*state, job, allocation))
            allocation++;
        assert_true(allocation > 2);
    }
}

/* Returns NULL if all results are right. */
static void *run_all_jobs(void *data)
{
    const trial *self = data;
    bool are_right = true;
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        /* The list for gdb is all that contexts share.  Only a JIT on MIPS would come to it by itself. */
        jit_gdb_entry entry = {0};
        jit_gdb_register(&entry);
        hilo_context *context = hilo_context_create(NULL);
        are_right &= jobs[i](context, &self->inputs) == self->expected[i];
        hilo_context_destroy(context);
        jit_gdb_unregister(&entry);
    }
    return are_right ? NULL : data;
}

static void contexts_work_side_by_side(void **state)
{
    pthread_t clients[CLIENTS];
    for (int i = 0; i < CLIENTS; i++)
        assert_int_equal(pthread_create(&clients[i], NULL, run_all_jobs, *state), 0);
    for (int i = 0; i < CLIENTS; i++) {
        void *fault;
        assert_int_equal(pthread_join(clients[i], &fault), 0);
        assert_null(fault);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(contexts_work_side_by_side),
    };
    return cmocka_run_group_tests(tests, start_trial, end_trial);
}
