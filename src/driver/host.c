#include "driver/host.h"

#ifdef __mips__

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

#else

bool driver_request_host(target_request *request, target_blame blame)
{
    (void)request;
    (void)blame;
    return false;
}

#endif
