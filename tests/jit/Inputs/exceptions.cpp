// C++ exceptions pass through built code, and are caught by code that was compiled from IR.
#include <hilo/runtime.h>

#include <cassert>
#include <cstring>
#include <typeinfo>

extern "C" void __gxx_personality_v0();              // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
extern "C" void *__cxa_begin_catch(void *) noexcept; // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
extern "C" void __cxa_end_catch();                   // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static int raise_if_odd(int number)
{
    if (number % 2)
        throw number; // NOLINT(cert-err09-cpp,cert-err61-cpp,misc-throw-by-value-catch-by-reference)
    return number;
}

static uint64_t resolve(void *user, const char *name)
{
    const struct {
        const char *name;
        uintptr_t address;
    } symbols[] = {{"raise_if_odd", uintptr_t(raise_if_odd)},
                   {"int_type", uintptr_t(&typeid(int))},
                   {"__gxx_personality_v0", uintptr_t(__gxx_personality_v0)},
                   {"__cxa_begin_catch", uintptr_t(__cxa_begin_catch)},
                   {"__cxa_end_catch", uintptr_t(__cxa_end_catch)}};
    for (const auto &symbol : symbols) {
        if (std::strcmp(name, symbol.name) == 0)
            return symbol.address;
    }
    return hilo_resolve_runtime(user, name);
}

// int f(int x) { return raise_if_odd(x) + x; }, which has to save a register, and may leave through a direct exit.
static hilo_code *build(hilo_context *context, hilo_jit *jit, bool has_exit)
{
    hilo_module *module = hilo_module_create(context, nullptr);
    const hilo_type integer = HILO_I32;
    hilo_type signature = hilo_signature(module, integer, &integer, 1);
    hilo_function *f = hilo_function_create(module, "f", signature, 0);
    hilo_value x = hilo_parameter(f, 0);
    hilo_value sum = hilo_binary(f, HILO_ADD, hilo_call(f, signature, hilo_address(f, "raise_if_odd"), &x, 1), x);
    if (has_exit)
        hilo_direct_exit(f, &sum, 1, 4);
    else
        hilo_return(f, sum);
    return hilo_jit_compile(jit, module);
}

static int call(const hilo_code *code, int argument)
{
    assert(code);
    try {
        return reinterpret_cast<int (*)(int)>(hilo_code_function(code, "f"))(argument);
    } catch (int number) {
        return -number - argument;
    }
}

static const char catcher[] = R"(
@int_type = external constant ptr
declare i32 @raise_if_odd(i32 signext)
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
define i32 @f(i32 signext %x) personality ptr @__gxx_personality_v0 {
  %result = invoke i32 @raise_if_odd(i32 signext %x) to label %done unwind label %pad
done:
  ret i32 %result
pad:
  %caught = landingpad { ptr, i32 } catch ptr @int_type
  %exception = extractvalue { ptr, i32 } %caught, 0
  %object = call ptr @__cxa_begin_catch(ptr %exception)
  %number = load i32, ptr %object
  call void @__cxa_end_catch()
  %hundreds = mul i32 %number, 100
  ret i32 %hundreds
})";

int main()
{
    hilo_context *context = hilo_context_create(nullptr);
    hilo_jit *jit = hilo_jit_create(context, resolve, nullptr, 0);
    // The later rounds reuse the addresses of code that the unwinder has already searched.
    for (int round = 0; round < 3; round++) {
        hilo_code *code = build(context, jit, false);
        assert(call(code, 2) == 4 && call(code, 3) == -6);
        hilo_code_free(code);
    }
    hilo_code *block = build(context, hilo_jit_create(context, resolve, nullptr, HILO_JIT_UNWIND), true);
    assert(call(block, 2) == 4 && call(block, 3) == -6);
    hilo_code *code = hilo_jit_compile_ir(jit, nullptr, "catcher.ll", {catcher, sizeof catcher - 1});
    assert(call(code, 2) == 2 && call(code, 3) == 300);
    hilo_context_destroy(context);
}
