cmake_minimum_required(VERSION 3.18)
project(hilo VERSION 0.1.0 DESCRIPTION "A compiler back end for MIPS" LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
option(HILO_TOOLS "Build the hilo command" ${is_top_level})
option(HILO_TESTS "Build the unit tests, which need cmocka" OFF)
option(HILO_WERROR "Treat warnings as errors" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra $<$<BOOL:${HILO_WERROR}>:-Werror>)
add_compile_definitions(_DEFAULT_SOURCE _FILE_OFFSET_BITS=64)

find_package(Threads REQUIRED)
include(GNUInstallDirs)
include(cmake/library.cmake)

if(HILO_TOOLS)
  file(GLOB_RECURSE tool_sources CONFIGURE_DEPENDS tools/*.c)
  add_executable(hilo ${tool_sources})
  find_library(LIBELF elf REQUIRED)
  target_link_libraries(hilo PRIVATE ${LIBELF} hilo::hilo)
endif()

if(HILO_TESTS)
  add_subdirectory(tests/unit)
endif()

if(is_top_level)
  include(cmake/install.cmake)
endif()
