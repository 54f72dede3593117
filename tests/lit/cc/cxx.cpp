// `hilo c++` finds the C++ library's headers and links it, and lets a C flag pass.
// RUN: hilo c++ --target=mipsel-linux-gnu -O1 -std=c11 -std=c++17 %s -x c %S/Inputs/answer.c -o %t
// RUN: %qemu %t | FileCheck %s
// CHECK: caught 42
#include <cstdio>
#include <stdexcept>
#include <string>

extern "C" int answer();

int main()
{
    try {
        throw std::runtime_error(std::to_string(answer()));
    } catch (const std::exception &error) {
        std::printf("caught %s\n", error.what());
    }
}
