/* Times LLVM's C API from the first builder call to an object in memory: library_llvm -O2 CYCLES
 *
 * The context and the target machine are made once, and no pass of the optimiser runs. */
#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

#include <string.h>

#include "library.h"

typedef struct state {
    LLVMContextRef context;
    LLVMBuilderRef builder;
    LLVMTargetMachineRef machine;
} state;

static void build(const state *self, LLVMModuleRef module)
{
    LLVMBuilderRef b = self->builder;
    LLVMTypeRef i32 = LLVMInt32TypeInContext(self->context);
    LLVMTypeRef parameters[] = {LLVMPointerTypeInContext(self->context, 0), i32, i32};
    LLVMValueRef f = LLVMAddFunction(module, "mix", LLVMFunctionType(i32, parameters, 3, 0));
    LLVMBasicBlockRef sources[] = {LLVMAppendBasicBlockInContext(self->context, f, ""),
                                   LLVMAppendBasicBlockInContext(self->context, f, "")};
    LLVMBasicBlockRef test = LLVMAppendBasicBlockInContext(self->context, f, "");
    LLVMBasicBlockRef done = LLVMAppendBasicBlockInContext(self->context, f, "");
    LLVMPositionBuilderAtEnd(b, sources[0]);
    LLVMBuildBr(b, test);
    LLVMPositionBuilderAtEnd(b, test);
    LLVMValueRef i = LLVMBuildPhi(b, i32, "");
    LLVMValueRef hash = LLVMBuildPhi(b, i32, "");
    LLVMBuildCondBr(b, LLVMBuildICmp(b, LLVMIntNE, i, LLVMGetParam(f, 1), ""), sources[1], done);
    LLVMPositionBuilderAtEnd(b, sources[1]);
    LLVMValueRef word = LLVMBuildLoad2(b, i32, LLVMBuildGEP2(b, i32, LLVMGetParam(f, 0), &i, 1, ""), "");
    LLVMValueRef value = hash;
    for (unsigned round = 0; round < ROUNDS; round++) {
        LLVMValueRef product =
            LLVMBuildMul(b, LLVMBuildXor(b, value, word, ""), LLVMConstInt(i32, 2 * round + 31, 0), "");
        value = LLVMBuildAdd(b, product, LLVMBuildLShr(b, value, LLVMConstInt(i32, round + 1, 0), ""), "");
    }
    LLVMAddIncoming(hash, (LLVMValueRef[]){LLVMGetParam(f, 2), value}, sources, 2);
    LLVMAddIncoming(i, (LLVMValueRef[]){LLVMConstNull(i32), LLVMBuildAdd(b, i, LLVMConstInt(i32, 1, 0), "")}, sources,
                    2);
    LLVMBuildBr(b, test);
    LLVMPositionBuilderAtEnd(b, done);
    LLVMBuildRet(b, hash);
}

static void cycle(void *data)
{
    const state *self = data;
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", self->context);
    build(self, module);
    char *error;
    LLVMMemoryBufferRef object;
    if (LLVMTargetMachineEmitToMemoryBuffer(self->machine, module, LLVMObjectFile, &error, &object))
        exit(EXIT_FAILURE);
    LLVMDisposeMemoryBuffer(object);
    LLVMDisposeModule(module);
}

int main(int argc, char **argv)
{
    LLVMInitializeMipsTargetInfo();
    LLVMInitializeMipsTarget();
    LLVMInitializeMipsTargetMC();
    LLVMInitializeMipsAsmPrinter();
    char *error;
    LLVMTargetRef target;
    if (argc != 3 || LLVMGetTargetFromTriple(TRIPLE, &target, &error))
        return EXIT_FAILURE;
    LLVMCodeGenOptLevel level = strcmp(argv[1], "-O0") == 0 ? LLVMCodeGenLevelNone : LLVMCodeGenLevelDefault;
    state self = {.context = LLVMContextCreate()};
    self.builder = LLVMCreateBuilderInContext(self.context);
    self.machine = LLVMCreateTargetMachine(target, TRIPLE, CPU, "", level, LLVMRelocStatic, LLVMCodeModelDefault);
    time_cycles(cycle, &self, strtol(argv[2], NULL, 10));
    return EXIT_SUCCESS;
}
