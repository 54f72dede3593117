cmake_minimum_required(VERSION 3.18)
project(hilo VERSION 0.1.0 DESCRIPTION "An optimising compiler for MIPS" LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
option(HILO_TOOLS "Build the hilo command" ${is_top_level})
option(HILO_DIS "Give the command its disassembler, which needs libelf, libdw and libiberty" ON)
option(HILO_STATIC "Link the command statically in a release build, if the system has the libraries" ON)
option(HILO_PGO "Optimise the command with a profile in a release build, which needs clang and lld" OFF)
option(HILO_TESTS "Build the unit tests, which need cmocka" OFF)
option(HILO_FUZZ "Build the fuzzers, which need clang and libelf" OFF)
option(HILO_WERROR "Treat warnings as errors" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra $<$<BOOL:${HILO_WERROR}>:-Werror>)
# The library is smaller with -O2, and builds sooner.
string(REPLACE -O3 -O2 CMAKE_C_FLAGS_RELEASE "${CMAKE_C_FLAGS_RELEASE}")
add_compile_definitions(_DEFAULT_SOURCE _FILE_OFFSET_BITS=64)

find_package(Threads REQUIRED)
include(GNUInstallDirs)
include(cmake/library.cmake)

if(HILO_TOOLS)
  include(cmake/command.cmake)
endif()

if(HILO_TESTS)
  add_subdirectory(tests/unit)
endif()

if(HILO_FUZZ)
  add_subdirectory(fuzz)
endif()

if(is_top_level)
  include(cmake/install.cmake)
endif()
