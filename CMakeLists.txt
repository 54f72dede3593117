cmake_minimum_required(VERSION 3.18)
project(hilo VERSION 0.1.0 DESCRIPTION "A compiler back end for MIPS" LANGUAGES C)

option(HILO_TOOLS "Build the hilo command" ON)
option(HILO_TESTS "Build the unit tests, which need cmocka" OFF)
option(HILO_WERROR "Treat warnings as errors" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra $<$<BOOL:${HILO_WERROR}>:-Werror>)
add_compile_definitions(_DEFAULT_SOURCE _FILE_OFFSET_BITS=64)

find_package(Threads REQUIRED)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
add_library(hilo_objects OBJECT ${library_sources})
target_include_directories(hilo_objects PUBLIC include PRIVATE src)
target_compile_definitions(hilo_objects PRIVATE HILO_VERSION="${PROJECT_VERSION}")
target_link_libraries(hilo_objects PUBLIC Threads::Threads)

if(HILO_TOOLS)
  file(GLOB_RECURSE tool_sources CONFIGURE_DEPENDS tools/*.c)
  add_executable(hilo ${tool_sources})
  find_library(LIBELF elf REQUIRED)
  target_link_libraries(hilo PRIVATE ${LIBELF} hilo_objects)
endif()

if(HILO_TESTS)
  add_subdirectory(tests/unit)
endif()
