/* Where each of GCC's flags goes.  The first rule that fits decides.
 *
 * A flag that no rule names is the front end's, and clang refuses it if it is unknown there too. */
#include <string.h>

#include "cc.h"

enum {
    /* The flag is read by the driver itself, or changes nothing that a program can see. */
    NO_STAGE = 0,
    COMPILER = FRONT_END | BACK_END,
    /* The rule has plain names, each followed by a value in the same word or the next. */
    VALUE = 1 << 8,
    /* The rule's names lack their "-f" or "-fno-". */
    F_SWITCH = 1 << 9,
    /* The flag changes what a program means, or promises a file, and hilo cannot honour it. */
    REFUSED = 1 << 10,
};

static const struct {
    unsigned treatment;
    const char *patterns;
} rules[] = {
    /* The driver's own. */
    {NO_STAGE,
     "-c -S -E -v -[#][#][#] -pipe -pass-exit-codes -emit-llvm --help --version -dumpmachine -dumpversion "
     "-dumpfullversion -dumpspecs -print-* --print-* --target=* --clang=* --gcc=* -Wa,* -Wp,-MD,* -Wp,-MMD,*"},
    {FRONT_END, "-undef"},
    {NO_STAGE | VALUE, "-o -x -target -Xassembler --param -dumpbase-ext -dumpbase -dumpdir -Xllc"},

    /* The preprocessor's and the linker's. */
    {FRONT_END | ASSEMBLER | VALUE, "-I"},
    {FRONT_END | VALUE, "-D -U -MF -MT -MQ -MJ -include-pch -include -imacros -isystem -iquote -idirafter -iprefix "
                        "-iwithprefixbefore -iwithprefix -isysroot -Xpreprocessor -Xclang -mllvm"},
    {FRONT_END | LINKER | VALUE, "--sysroot"},
    {FRONT_END | LINKER, "-pthread -pg -fopenmp"},
    {LINKER, "-Wl,* -n -N -t -shared -shared-libgcc -static -static-* -pie -no-pie -r -s -rdynamic -symbolic -nostdlib "
             "-nostdlib++ -nostartfiles -nodefaultlibs -nolibc -fuse-ld=* -specs=* --specs=* -mglibc -mmusl -muclibc"},
    {LINKER | VALUE, "-l -L -B -T -u -z -e -Xlinker --for-linker -specs"},

    /* The machine's.  Those of the first rule are read by machine.c. */
    {NO_STAGE, "-march=* -mtune=* -mabi=* -mips[1-5] -mips32* -mips64* -EB -EL -meb -mel -mabicalls -mno-abicalls "
               "-mgp32 -mgp64 -mlong32 -mlong64 -mfp32 -mfpxx -mfp64 -mdmx -mno-mdmx"},
    {NO_STAGE | VALUE, "-G"},
    {COMPILER | ASSEMBLER | LINKER, "-msoft-float -mhard-float -msingle-float -mdouble-float -mnan=* -mips16 "
                                    "-mno-mips16 -mmicromips -mno-micromips"},
    {COMPILER | ASSEMBLER, "-modd-spreg -mno-odd-spreg -mdsp -mno-dsp -mdspr2 -mno-dspr2 -mmsa -mno-msa"},
    {COMPILER, "-mabs=* -mmadd4 -mno-madd4"},
    {BACK_END | ASSEMBLER, "-mshared -mno-shared -msym32 -mno-sym32 -mmt -mno-mt -meva -mno-eva -mmcu -mno-mcu "
                           "-msmartmips -mno-smartmips -mvirt -mno-virt -mxpa -mno-xpa -mcrc -mno-crc "
                           "-mginv -mno-ginv -mfix-r5900 -mno-fix-r5900 -mfix-loongson3-llsc -mno-fix-loongson3-llsc"},
    {BACK_END, "-mplt -mno-plt -mxgot -mno-xgot -mlong-calls -mno-long-calls -mgpopt -mno-gpopt -mllsc -mno-llsc "
               "-mbranch-likely -mno-branch-likely -mcheck-zero-division -mno-check-zero-division -mdivide-traps "
               "-mdivide-breaks -mlxc1-sxc1 -mno-lxc1-sxc1 -mfix4300 -mfix-r4000 -mno-fix-r4000 -mfix-r10000 "
               "-mno-fix-r10000 -mstrict-align -mno-strict-align -mips3d -mno-mips3d -ffixed-* "
               "-mfix-r4400 -mno-fix-r4400 -mlocal-sdata -mno-local-sdata -mextern-sdata -mno-extern-sdata "
               "-minterlink-compressed -mno-interlink-compressed -msynci -mno-synci -mcompact-branches=never "
               "-mcompact-branches=optimal"},
    {BACK_END | ASSEMBLER, "-mloongson-mmi -mno-loongson-mmi -mloongson-ext* -mno-loongson-ext*"},
    {ASSEMBLER, "-mloongson-* -mno-loongson-*"},
    {NO_STAGE, "-mexplicit-relocs -mno-explicit-relocs -msplit-addresses -mno-split-addresses -mrelax-pic-calls "
               "-mno-relax-pic-calls -mmemcpy -mno-memcpy -mbranch-cost=* -mimadd -mno-imadd -mmad -mno-mad -mlra "
               "-mno-lra -mfused-madd -mfp-exceptions -mno-fp-exceptions -mframe-header-opt -mno-frame-header-opt "
               "-mload-store-pairs -mno-load-store-pairs -mvr4130-align -mno-vr4130-align -mcompact-branches=always "
               "-mcode-readable=pcrel -mno-embedded-data -mno-paired-single "
               "-mno-uninit-const-in-rodata -mcode-readable=yes -mno-flip-mips16 -mno-fix* "
               "-mr10k-cache-barrier=none -mno-mcount-ra-address"},
    {REFUSED, "-m*"},

    /* Flags for the back end that leave no trace in the IR. */
    {NO_STAGE | F_SWITCH, "function-sections data-sections"},
    /* clang lacks the opposite of this one, so compile.c weighs the two. */
    {NO_STAGE | F_SWITCH, "trapv"},
    {REFUSED,
     "-fcall-saved-* -fcall-used-* -fnon-call-exceptions -fno-toplevel-reorder -fsingle-precision-constant "
     "-fsignaling-nans -fstack-check -fstack-check=[gs]* -fstack-clash-protection -fstack-limit* -fsplit-stack "
     "-fstack-usage -fstack-size-section -femulated-tls -fleading-underscore -freg-struct-return "
     "-fno-zero-initialized-in-bss -fpatchable-function-entry=* -fno-use-init-array -fharden-* -fsanitize=* "
     "-fprofile-arcs -fprofile-generate* -ftest-coverage --coverage -coverage -p -gsplit-dwarf -save-temps* "
     "-fplugin* -wrapper -funsigned-bitfields -fno-signed-bitfields"},

    /* What only tunes GCC's optimiser or its messages, or restates what hilo does anyway.  With no link-time
     * optimisation, objects hold machine code. */
    {NO_STAGE, "-ftoplevel-reorder -fzero-initialized-in-bss -fpcc-struct-return -fno-reg-struct-return "
               "-fstack-check=no -fno-stack-check -fno-stack-clash-protection -fno-non-call-exceptions -gz -gz=* "
               "-fno-harden-* -ffp-int-builtin-inexact -fno-strict-volatile-bitfields -fno-stack-limit "
               "-fno-leading-underscore -fno-live-patching -fno-keep-static-functions "
               "-ftree-vectorizer-verbose=* -femit-struct-debug-* -fmem-report"},
    {NO_STAGE | F_SWITCH,
     "lto lto=* lto-* fat-lto-objects use-linker-plugin linker-output=* whole-program aggressive-loop-optimizations "
     "align-jumps* align-labels* align-loops* allocation-dce allow-store-data-races auto-inc-dec auto-profile* "
     "bit-tests branch-count-reg branch-probabilities branch-target-load-optimize* caller-saves code-hoisting "
     "combine-stack-adjustments compare-elim conserve-stack cprop-registers crossjumping cse-* dce defer-pop "
     "delayed-branch delete-dead-exceptions devirtualize* dse dump-* early-inlining expensive-optimizations "
     "float-store fold-simple-inlines forward-propagate function-cse gcse* graphite* guess-branch-probability "
     "hoist-adjacent-loads if-conversion* indirect-inlining inline-atomics inline-functions-called-once "
     "inline-limit* inline-small-functions ipa-* ira-* isolate-erroneous-paths-* ivopts lifetime-dse* "
     "limit-function-alignment live-range-shrinkage loop-* lra-remat modulo-sched* move-loop-* nothrow-opt opt-info* "
     "optimize-strlen partial-inlining peel-loops peephole* predictive-commoning prefetch-loop-arrays "
     "printf-return-value profile-correction profile-partial-training profile-reorder-functions profile-use* "
     "profile-values ree rename-registers reorder-* rerun-* reschedule-* sched* section-anchors sel-sched-* "
     "selective-scheduling* shrink-wrap* simd-cost-model=* split-ivs-in-unroller split-loops split-paths "
     "split-wide-types* ssa-* stack-reuse=* stdarg-opt store-merging strength-reduce thread-jumps tracer "
     "tree-[!sv]* tree-s[!l]* tree-slsr tree-vrp unconstrained-commons unit-at-a-time unroll-all-loops "
     "unsafe-loop-optimizations unswitch-loops var-tracking* variable-expansion-in-unroller vect-cost-model* "
     "version-loops-for-strides vpt web verbose-asm analyzer* diagnostics-show-caret diagnostics-urls* "
     "diagnostics-plain-output track-macro-expansion* canonical-system-headers honour-copts merge-constants "
     "merge-debug-strings gnu-unique pretty-templates dwarf2-cfi-asm unroll-completely-grow-size"},
    {NO_STAGE, "-gstatement-frontiers -gno-statement-frontiers -gvariable-location-views* "
               "-gno-variable-location-views -ginline-points -gno-inline-points -gas-loc*-support"},
};

/* Other names for flags: GCC's long ones, which clang would take as its own, and old ones. */
static const struct {
    const char *long_name, *name;
} synonyms[] = {
    {"--assemble", "-S"},
    {"--compile", "-c"},
    {"--debug", "-g"},
    {"--dependencies", "-M"},
    {"--entry", "-e"},
    {"--for-assembler", "-Xassembler"},
    {"--force-link", "-u"},
    {"--include-directory", "-I"},
    {"--language", "-x"},
    {"--library-directory", "-L"},
    {"--no-standard-libraries", "-nostdlib"},
    {"--optimize", "-O"},
    {"--output", "-o"},
    {"--pie", "-pie"},
    {"--prefix", "-B"},
    {"--preprocess", "-E"},
    {"--save-temps", "-save-temps"},
    {"--shared", "-shared"},
    {"--static", "-static"},
    {"--static-pie", "-static-pie"},
    {"--user-dependencies", "-MM"},
    {"--verbose", "-v"},
    {"--write-dependencies", "-MD"},
    {"--write-user-dependencies", "-MMD"},
    {"-minterlink-mips16", "-minterlink-compressed"},
    {"-mno-fused-madd", "-ffp-contract=off"},
    {"-mno-interlink-mips16", "-mno-interlink-compressed"},
    {"-mno-unaligned-access", "-mstrict-align"},
    {"-munaligned-access", "-mno-strict-align"},
};

static const char *usual_spelling(const char *text)
{
    size_t length = strcspn(text, "=");
    const char *value = text + length + (text[length] == '=');
    for (size_t i = 0; i < sizeof synonyms / sizeof *synonyms; i++) {
        if (strlen(synonyms[i].long_name) == length && strncmp(text, synonyms[i].long_name, length) == 0)
            return cc_format("%s%s", synonyms[i].name, value);
    }
    return text;
}

static bool fits_value_rule(argument *flag, const char *patterns)
{
    while (*patterns) {
        size_t length = strcspn(patterns, " ");
        if (strncmp(flag->text, patterns, length) == 0) {
            const char *value = flag->text + length;
            flag->name = cc_format("%.*s", (int)length, patterns);
            flag->value = *value ? value + (patterns[1] == '-' && *value == '=') : NULL;
            return true;
        }
        patterns += length + (patterns[length] == ' ');
    }
    return false;
}

static bool fits_switch_rule(const char *text, const char *patterns)
{
    return strncmp(text, "-f", 2) == 0 &&
           cc_matches(text + strlen(cc_matches(text, "-fno-*") ? "-fno-" : "-f"), patterns);
}

bool rules_classify(argument *flag)
{
    flag->name = flag->text = usual_spelling(flag->text);
    flag->stages = FRONT_END;
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        unsigned treatment = rules[i].treatment;
        bool fits = treatment & VALUE      ? fits_value_rule(flag, rules[i].patterns)
                    : treatment & F_SWITCH ? fits_switch_rule(flag->text, rules[i].patterns)
                                           : cc_matches(flag->text, rules[i].patterns);
        if (!fits)
            continue;
        if (treatment & REFUSED)
            cc_fail("the option '%s' is not supported", flag->text);
        flag->stages = treatment & (VALUE - 1);
        return treatment & VALUE && !flag->value;
    }
    return false;
}
