# The examples of libhilo, as a project that uses it.  HILO_GIT, if set, is a repository to fetch hilo from; otherwise
# it must be installed.
cmake_minimum_required(VERSION 3.18)
project(hilo_examples C)

if(HILO_GIT)
  include(FetchContent)
  FetchContent_Declare(hilo GIT_REPOSITORY ${HILO_GIT} GIT_TAG HEAD)
  FetchContent_MakeAvailable(hilo)
else()
  find_package(hilo REQUIRED)
endif()

foreach(example builder compile jit translator)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE hilo::hilo)
endforeach()

add_executable(machine machine/interpreter.c machine/main.c machine/programs.c machine/translator.c)
# The routines that hilo/runtime.h resolves lie in these two libraries.
target_link_libraries(machine PRIVATE hilo::hilo m atomic)
