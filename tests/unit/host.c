/* Which code a process can run.  The processes here are made up, so that kinds which qemu lacks are covered too. */
#include "driver/host.h"
#include "unit.h"

static target resolve(guard *guard, const char *features)
{
    target_blame blame = {guard, NULL};
    target_request request = {.triple = target_parse_triple("mipsel-linux-gnu", blame)};
    target_request_features(&request, features, blame);
    return target_resolve(&(target_request){0}, &request, blame);
}

typedef struct trial {
    guard *guard;
    host_process host;
    const char *library, *wanted;
} trial;

static void run_trial(void *data)
{
    trial *self = data;
    self->host.library = resolve(self->guard, self->library);
    target wanted = resolve(self->guard, self->wanted);
    driver_require_host(&self->host, &wanted, (target_blame){self->guard, NULL});
}

/* `cause` is a part of the refusal, or NULL if the code suits the process. */
static void expect(void **state, host_process host, const char *library, const char *wanted, const char *cause)
{
    trial trial = {&((fixture *)*state)->guard, host, library, wanted};
    bool suits = guard_run(trial.guard, run_trial, &trial);
    if (suits ? cause != NULL : !cause || !strstr(trial.guard->message, cause))
        fail_msg("%s in a process for %s: %s", wanted, library, suits ? "accepted" : trial.guard->message);
}

static void the_fp_mode_must_suit(void **state)
{
    const host_process narrow = {0}, wide = {.has_wide_fprs = true};
    const host_process hybrid = {.has_wide_fprs = true, .emulates_pairs = true};
    expect(state, narrow, "fpxx", "fpxx", NULL);
    expect(state, wide, "fpxx", "fpxx", NULL);
    expect(state, narrow, "fpxx", "fp32", NULL);
    expect(state, wide, "fpxx", "fp32", "-mfp32");
    expect(state, hybrid, "fpxx", "fp32", NULL);
    expect(state, narrow, "fpxx", "mips32r2,fp64", "-mfp64");
    expect(state, wide, "fpxx", "mips32r2,fp64", NULL);
    expect(state, hybrid, "fpxx", "mips32r2,fp64", "-mfp64");
    expect(state, hybrid, "fpxx", "mips32r2,fp64,nooddspreg", NULL);
    expect(state, wide, "soft-float", "soft-float", NULL);
    expect(state, wide, "soft-float", "fpxx", "ABI");
    expect(state, wide, "fpxx,nan2008", "fpxx", "-mnan=2008");
}

static void the_processor_must_suit(void **state)
{
    const host_process silent = {.has_wide_fprs = true};
    const host_process release1 = {.cpu = cpu_find("mips32")};
    const host_process rich = {.cpu = cpu_find("mips32r2"), .extensions = ASE_MSA | ASE_DSP, .has_wide_fprs = true};
    expect(state, silent, "mips32r6", "mips32r2,fpxx", "cannot run");
    expect(state, silent, "fpxx", "mips32r6", "cannot run");
    expect(state, silent, "fpxx", "mips32r2,fpxx,dsp", NULL);
    expect(state, silent, "fpxx", "mips32r5,msa", "MSA");
    expect(state, release1, "mips2,fpxx", "mips32,fpxx", NULL);
    expect(state, release1, "mips2,fpxx", "mips32r2,fpxx", "mips32r2");
    expect(state, rich, "fpxx", "mips32r5,msa,dsp", NULL);
    expect(state, rich, "fpxx", "mips32r2,fpxx,dspr2", "DSP");
}

int main(void)
{
    const struct CMUnitTest tests[] = {ARENA_TEST(the_fp_mode_must_suit), ARENA_TEST(the_processor_must_suit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
