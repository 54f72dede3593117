/* What the readers make of LLVM's constructs.  Both share the builder, and tests/lit/llvm compares them. */
#include "unit.h"

#include "ir/print.h"
#include "ir/verify.h"
#include "llvm/llvm.h"

typedef struct reading {
    arena *arena;
    thread_pool *pool;
    const char *text;
    buffer printed;
} reading;

static void choose_target(ir_module *module, void *data)
{
    (void)data;
    module->pointer_size = module->word_size = 4;
    module->big_endian = true;
}

static void read_and_print(void *data)
{
    reading *self = data;
    hilo_bytes input = {self->text, strlen(self->text)};
    ir_module *module = llvm_read(self->arena, self->pool, "test.ll", input, choose_target, NULL);
    FOR_EACH (const ir_symbol, symbol, module->symbols) {
        if (symbol->kind == IR_FUNCTION && symbol->is_defined)
            ir_verify(self->arena, module, symbol->function);
    }
    ir_print_module(&self->printed, module);
}

/* The printed module, or the error, must hold `expected`. */
static void expect(void **state, const char *text, const char *expected)
{
    arena *arena = fixture_arena(state);
    reading self = {arena, thread_pool_create(arena, 1), text, {.arena = arena}};
    const char *result =
        guard_run(arena->guard, read_and_print, &self) ? buffer_string(&self.printed) : arena->guard->message;
    thread_pool_destroy(self.pool);
    if (!strstr(result, expected))
        fail_msg("%s\ngave\n%s\nwithout\n%s", text, result, expected);
}

static void expect_body(void **state, const char *body, const char *expected)
{
    expect(state, arena_printf(fixture_arena(state), "define void @f(ptr %%p, i32 %%n) {\n%s\nret void\n}", body),
           expected);
}

static void numbers_are_exact(void **state)
{
    expect(state, "@a = global float 0x36A0000000000000", "\"\\00\\00\\00\\01\"");
    expect(state, "@a = global half -2.5", "\"\\C1\"");
    expect(state, "@a = global double 1.0e+00", "\"?\\F0\"");
    expect(state, "@a = global fp128 0xL00000000000000013FFF000000000000",
           "\"?\\FF\\00\\00\\00\\00\\00\\00\\00\\00\\00\\00\\00\\00\\00\\01\"");
    expect(state, "@a = global i65 -2", "\"\\01\\FF\\FF\\FF\\FF\\FF\\FF\\FF\\FE\"");
    expect(state, "@a = global <4 x i1> <i1 1, i1 0, i1 1, i1 1>", "\"\\0B\"");
    expect(state, "@a = global float 0.1", "test.ll:1:19: error: in global 'a': expected a floating-point number that");
}

static void initialisers_become_references(void **state)
{
    expect(state, "@a = global [2 x ptr] [ptr null, ptr getelementptr ({i8, i64}, ptr @a, i32 1, i32 1)]",
           "4 bytes at 4: @a+24");
    expect(state, "@a = global i8 0 @b = global i32 sub (i32 ptrtoint (ptr @a to i32), i32 ptrtoint (ptr @b to i32))",
           "4 bytes at 0: @a - @b");
    expect(state, "@a = global i32 xor (i32 ptrtoint (ptr @a to i32), i32 1)", "more than a linker can compute");
    expect(state, "@a = constant [3 x i16] [i16 1, i16 256, i16 0]", "\" string\n");
    expect(state, "@a = constant [4 x i8] c\"a\\00b\\00\"", "\"a\\00b\"\n");
}

static void aliases_lead_to_definitions(void **state)
{
    expect(state,
           "@a = global i32 0 @c = alias i8, getelementptr (i8, ptr @b, i32 2) @b = alias i8, getelementptr (i8, ptr "
           "@a, i32 1)",
           "@c size 1 = @a+3");
    expect(state, "@a = alias i8, ptr @b @b = alias i8, ptr @a", "aliases form a cycle");
}

static void addresses_fold_their_constants(void **state)
{
    expect_body(state, "%q = getelementptr [4 x {i8, i64}], ptr %p, i32 1, i32 %n, i32 1",
                "= index i32 %0, %1 #16\n  %4 = offset i32 %3 #72");
    expect_body(state, "%q = getelementptr i8, ptr %p, i32 0 store i32 %n, ptr %q", "store %0, %1 align 4");
}

static void values_may_be_used_before_their_definition(void **state)
{
    expect_body(state, "br label %b a: store i32 %x, ptr %p br label %c b: %x = ptrtoint ptr %p to i32 br label %a c:",
                "store %0, %0 align 4");
}

static void typed_pointers_may_be_recursive(void **state)
{
    expect(state, "%a = type { i8, [2 x %b]* } %b = type { %a, i8 } @x = global %a undef @y = global %b undef",
           "@y size 12");
    expect(state, "%a = type { %a } @x = global %a undef", "an opaque type has no layout");
}

static void calls_take_the_attributes_of_their_callee(void **state)
{
    const char *callee = "declare zeroext i8 @g(i16 signext) noreturn";
    expect(state, arena_printf(fixture_arena(state), "%s define void @f() { call i8 @g(i16 1) ret void }", callee),
           "[1 signext] zeroext noreturn");
    expect(state, arena_printf(fixture_arena(state), "%s define void @f() { call i8 @g(i32 1) ret void }", callee),
           "[1] noreturn");
}

static void intrinsics_need_no_declaration(void **state)
{
    expect_body(state, "call i32 @llvm.abs(i32 %n, i1 0) call i8 @llvm.abs(i8 1, i1 0)", "call i8 @llvm.abs.2 [1, 0]");
    expect_body(state, "call i32 @abs(i32 %n)", "'@abs' is not defined");
}

static void invalid_bodies_are_refused(void **state)
{
    static const char *const cases[][2] = {
        {"%x = add i8 1, %n", "2:16: error: in function 'f': '%n' has another type"},
        {"%x = add i32 %n, %y", "2:18: error: in function 'f': '%y' is not defined"},
        {"%n = add i32 1, 1", "'%n' is defined twice"},
        {"%x = trunc i32 %n to i64",
         "2:6: error: in function 'f': 'truncate' has operands or a result of the wrong type"},
        {"%x = fadd i32 %n, %n", "'fadd' has operands"},
        {"ret i32 %n", "'return' has operands"},
        {"br label %0", "a branch goes to the entry block"},
        {"a: %x = add i32 %n, 1 b:", "expected a terminator"},
        {"br label %a a: %x = add i32 %n, 1 %y = phi i32 [0, %0]", "a phi must open its block"},
        {"switch i32 %n, label %a [i32 1, label %a i32 1, label %a] a:", "the same case twice"},
        {"%x = getelementptr {i8}, ptr %p, i32 0, i32 %n", "names no member"},
        {"%x = extractvalue {i8} undef, 1", "names no member"},
        {"%x = shufflevector <2 x i8> undef, <2 x i8> undef, <1 x i32> <i32 4>", "'shuffle' has operands"},
        {"%x = load atomic i24, ptr %p monotonic, align 4", "'load' has operands"},
        {"%x = load i32, ptr %p, align 3", "not a power of two"},
        {"call void %p(i32 signxt %n)", "found 'signxt'"},
        {"call void (i8) %p(i32 %n)", "argument 1 of a call has the wrong type"},
        {"invoke void %p() to label %a unwind label %a a:", "no landing pad"},
        {"store ptr blockaddress(@f, %n), ptr %p", "is not a block of that function"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_body(state, cases[i][0], cases[i][1]);
}

static void what_is_not_supported_is_named(void **state)
{
    expect_body(state, "%x = load ptr addrspace(1), ptr %p", "address spaces other than 0");
    expect_body(state, "%x = load <vscale x 1 x i8>, ptr %p", "scalable vectors");
    expect_body(state, "%x = call token %p()", "the type 'token'");
    expect_body(state, "call void %p() [\"deopt\"()]", "the operand bundle 'deopt'");
    expect_body(state, "call swiftcc void %p()", "the calling convention 'swiftcc'");
    expect_body(state, "call void %p(ptr inalloca(i8) %p)", "the attribute 'inalloca'");
    expect(state, "declare i32 @llvm.smax.i32(i32) define void @f() { call i32 @llvm.smax.i32(i32 1) ret void }",
           "the intrinsic 'llvm.smax.i32' is not supported with this type");
}

static void nesting_has_a_limit(void **state)
{
    for (unsigned depth = 900; depth <= 90000; depth *= 100) {
        buffer text = {.arena = fixture_arena(state)};
        buffer_text(&text, "@a = global ");
        buffer_fill(&text, '{', depth);
        buffer_text(&text, "i8");
        buffer_fill(&text, '}', depth);
        buffer_text(&text, " undef");
        expect(state, buffer_string(&text), depth < 1000 ? "@a size 1" : "nested more than 1000 deep");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(numbers_are_exact),
        ARENA_TEST(initialisers_become_references),
        ARENA_TEST(aliases_lead_to_definitions),
        ARENA_TEST(addresses_fold_their_constants),
        ARENA_TEST(values_may_be_used_before_their_definition),
        ARENA_TEST(typed_pointers_may_be_recursive),
        ARENA_TEST(calls_take_the_attributes_of_their_callee),
        ARENA_TEST(intrinsics_need_no_declaration),
        ARENA_TEST(invalid_bodies_are_refused),
        ARENA_TEST(what_is_not_supported_is_named),
        ARENA_TEST(nesting_has_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
