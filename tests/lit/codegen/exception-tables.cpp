// Exception tables are as small as GCC's for the same calls.
// RUN: hilo c++ --target=mipsel-linux-gnu -Os -ffunction-sections -c %s -o %t.o
// RUN: llvm-objdump -s %t.o | FileCheck %s

struct guard {
    ~guard();
};
extern "C" void may_throw(), never_throws() noexcept;

// Calls that cannot throw part no entry, and need none of their own.  The second entry is for _Unwind_Resume.
// CHECK-LABEL: .gcc_except_table.cleans_up:
// CHECK-NEXT:  0000 ffff0109 {{......}}00 {{......}}00 00 {{.*}}
extern "C" void cleans_up()
{
    never_throws();
    guard local;
    may_throw();
    never_throws();
    may_throw();
}

// A table without entries makes the personality terminate.
// CHECK-LABEL: .gcc_except_table.terminates:
// CHECK-NEXT:  0000 ffff0100 {{\.\.\.\.$}}
extern "C" void terminates() noexcept
{
    may_throw();
}
