// At -O0 a debugger stops at the statements that only jump.
//
// RUN: %cc -O0 -g -static %s -o %t && %python %S/Inputs/debug.py qemu-mipsel %t %S/Inputs/stepping.gdb | \
// RUN:     grep -P '^\d+\t' | FileCheck %s

int main(void)
{
    int sum = 0;
    for (int i = 0; i < 2; i++) {
        // CHECK: continue;
        if (i == 0)
            continue;
        switch (i) {
        case 1:
            // CHECK: sum += 2;
            // CHECK-NEXT: break;
            sum += 2;
            break;
        default: sum = 0;
        }
        // CHECK-NEXT: if (sum)
        // CHECK-NEXT: goto done;
        if (sum)
            goto done;
        sum++;
    }
done:
    // CHECK-NEXT: return
    return sum != 2;
}
