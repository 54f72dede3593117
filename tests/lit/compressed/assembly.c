// Assembly in a function has that function's mode, and assembly outside has the mode that the flags pick.
// DEFINE: %{list} = -w -O2 -c %s -o %t.o && mipsel-linux-gnu-objdump -d %t.o | FileCheck %s
// RUN: %cc -mips16 -DSTANDARD=nomips16 %{list}
// RUN: %cc -mips16 -DSTANDARD=nomips16 -Wa,--fatal-warnings %{list}
// RUN: %cc -mmicromips -DSTANDARD=nomicromips %{list}

// CHECK-LABEL: <outside>:
// CHECK-NEXT:  0: {{[0-9a-f]{4} *}}move
__asm__(".type outside, @function\n"
        "outside: move $2, $4");

// CHECK-LABEL: <standard>:
// CHECK-NEXT:  000000c0 ehb
__attribute__((STANDARD)) void standard(void)
{
    __asm__("ehb");
}

// CHECK-LABEL: <compressed>:
// CHECK-NEXT:  : {{[0-9a-f]{4} *}}move
void compressed(void)
{
    __asm__("move $2, $4" : : : "$2");
}
