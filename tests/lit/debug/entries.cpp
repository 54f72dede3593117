// The entries that C++ needs, and a variable of each thread.
//
// RUN: clang++ --target=mipsel-linux-gnu -O0 -g -fstandalone-debug -c -emit-llvm %s -o %t.bc
// RUN: hilo llc -filetype=obj %t.bc -o %t.o
// RUN: llvm-dwarfdump --verify --quiet %t.o
// RUN: mipsel-linux-gnu-g++ -no-pie %t.o -o %t.program
// RUN: gdb-multiarch -nx -batch -ex 'ptype space::derived<short, 3>' -ex 'print space::base::limit' \
// RUN:     -ex 'print space::way::left' -ex 'whatis member' -ex 'info address counter' %t.program | FileCheck %s

// CHECK:      type = class space::derived<short, 3> [with T = short] : public virtual space::base {
// CHECK-NEXT:   private:
// CHECK:          T items[3];
// CHECK:        public:
// CHECK:          virtual int size(void) const;
// CHECK:      $1 = 7
// CHECK-NEXT: $2 = space::way::left
// CHECK-NEXT: type = int space::base::*
// CHECK-NEXT: Symbol "counter" is a thread-local variable at offset 0x4

namespace space
{
enum class way { left = -1, right = 1 };

struct base {
    static const int limit = 7;
    int field = limit;
    way heading = way::left;
};

template <typename T, int count> class derived : public virtual base
{
    T items[count];

  public:
    virtual int size() const
    {
        return count;
    }
};
} // namespace space

thread_local int first = 1, counter = 2;
int space::base::*member = &space::base::field;

int main()
{
    return space::derived<short, 3>().size() - first - counter;
}
