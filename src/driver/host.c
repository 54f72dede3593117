/* What the compiler's macros and the kernel say about this process, and the comparison of a target with that. */
#include "driver/host.h"

#ifdef __mips__

#include <asm/hwcap.h>
#include <sys/auxv.h>
#include <sys/prctl.h>

#include "base/text.h"

#ifdef __MIPSEL__
#define BYTE_ORDER_SUFFIX "el"
#else
#define BYTE_ORDER_SUFFIX ""
#endif

#if _MIPS_SIM == _ABIO32
#define TRIPLE "mips" BYTE_ORDER_SUFFIX "-linux"
#elif _MIPS_SIM == _ABIN32
#define TRIPLE "mipsn32" BYTE_ORDER_SUFFIX "-linux"
#else
#define TRIPLE "mips64" BYTE_ORDER_SUFFIX "-linux"
#endif

static const char features[] = ""
#ifdef __mips_soft_float
                               "+soft-float,"
#elif __mips_fpr == 0
                               "+fpxx,"
#elif __mips_fpr == 64
                               "+fp64,"
#endif
#ifdef __mips_single_float
                               "+single-float,"
#endif
#ifdef __mips_nan2008
                               "+nan2008,"
#endif
#ifdef __mips_msa
                               "+msa,"
#endif
    ;

bool driver_request_host(target_request *request, target_blame blame)
{
    target_request host = {0};
    target_request_features(&host, features, blame);
    if (request->features[FEATURE_MSA] == FEATURE_IS_ON)
        target_request_feature(&host, FEATURE_FP64, true);
    request->triple = target_parse_triple(TRIPLE, blame);
    request->cpu = request->cpu ? request->cpu : target_parse_cpu(_MIPS_ARCH, blame);
    for (target_feature feature = 0; feature < FEATURE_COUNT; feature++) {
        if (host.features[feature] == FEATURE_IS_ON && !request->features[feature])
            request->features[feature] = FEATURE_IS_ON;
    }
    return true;
}

static const char *auxiliary_text(unsigned long type)
{
    const char *text = (const char *)getauxval(type); /* NOLINT(performance-no-int-to-ptr) */
    return text ? text : "";
}

host_process driver_host_process(target_blame blame)
{
    target_request request = {0};
    driver_request_host(&request, blame);
    host_process host = {.cpu = cpu_find(auxiliary_text(AT_BASE_PLATFORM))};
    host.library = target_resolve(&(target_request){0}, &request, blame);
    unsigned long reported = getauxval(AT_HWCAP);
    host.extensions = host.library.extensions | (reported & HWCAP_MIPS_MSA ? ASE_MSA : 0) |
                      (reported & HWCAP_MIPS_DSP ? ASE_DSP : 0) | (reported & HWCAP_MIPS_DSP2 ? ASE_DSPR2 : 0);
    host.is_octeon = target_has(&host.library, HAS_OCTEON) || starts_with(auxiliary_text(AT_PLATFORM), "octeon");
    /* FPXX code runs in either mode, so only the kernel knows which the process has.  One too old to say has no other
     * mode than the program asked for. */
    int mode = prctl(PR_GET_FP_MODE, 0, 0, 0, 0);
    host.has_wide_fprs = mode < 0 ? host.library.fpr_mode == FPR_64 : mode & PR_FP_MODE_FR;
    host.emulates_pairs = mode > 0 && mode & PR_FP_MODE_FRE;
    return host;
}

#else

host_process driver_host_process(target_blame blame)
{
    target_refuse(blame, "code runs in this process only on MIPS; compile it for an address instead");
}

bool driver_request_host(target_request *request, target_blame blame)
{
    (void)request;
    (void)blame;
    return false;
}

#endif

void driver_require_host_abi(const host_process *host, const target *wanted, target_blame blame)
{
    const target *own = &host->library;
    if (wanted->abi != own->abi || wanted->big_endian != own->big_endian || wanted->float_abi != own->float_abi)
        target_refuse(blame, "the module's ABI or byte order is not this process's");
    if (wanted->nan2008 != own->nan2008 && own->float_abi != FLOAT_SOFT)
        target_refuse(blame, "the module's encoding of NaNs is not this process's, which is -mnan=%s",
                      own->nan2008 ? "2008" : "legacy");
}

static bool suits_fp_mode(const host_process *host, const target *wanted)
{
    if (!wanted->abi->has_fpr_modes || wanted->float_abi != FLOAT_HARD || wanted->fpr_mode == FPR_XX)
        return true;
    if (wanted->fpr_mode == FPR_32)
        return !host->has_wide_fprs || host->emulates_pairs;
    return host->has_wide_fprs && !(host->emulates_pairs && wanted->odd_singles);
}

/* Orders the architectures by the instructions that hilo uses of them in 32-bit code.  A 64-bit ABI implies the rest.
 */
static unsigned rank_of(const cpu_info *cpu)
{
    unsigned release = architecture_release(cpu->architecture);
    if (release)
        return 2 + MIN(release, 2);
    return (cpu->architecture >= ARCH_MIPS2) + (cpu->architecture >= ARCH_MIPS4);
}

/* What the code needs and the processor lacks, or NULL.  Where the kernel does not say, the client is believed. */
static const char *find_lack(const host_process *host, const target *wanted)
{
    uint32_t missing = wanted->extensions & ~host->extensions;
    if (target_has(wanted, HAS_RELEASE6) != target_has(&host->library, HAS_RELEASE6) ||
        (target_has(wanted, HAS_OCTEON) && !host->is_octeon) ||
        (host->cpu && rank_of(wanted->cpu) > rank_of(host->cpu)))
        return wanted->cpu->name;
    if (missing & ASE_MSA)
        return "MSA";
    return host->cpu && missing & (ASE_DSP | ASE_DSPR2) ? "the DSP extension" : NULL;
}

void driver_require_host(const host_process *host, const target *wanted, target_blame blame)
{
    const char *lack = find_lack(host, wanted);
    if (lack)
        target_refuse(blame, "the code is for %s, which this processor cannot run", lack);
    driver_require_host_abi(host, wanted, blame);
    if (!suits_fp_mode(host, wanted))
        target_refuse(blame,
                      "the code is for -mfp%d, which does not suit the FP mode of this process; -mfpxx suits all",
                      wanted->fpr_mode == FPR_32 ? 32 : 64);
}
