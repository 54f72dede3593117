# The hilo command.

file(GLOB_RECURSE tool_sources CONFIGURE_DEPENDS tools/*.c)
list(FILTER tool_sources EXCLUDE REGEX "/tools/plugin/[^/]*$")
find_library(LIBELF elf)
find_library(LIBDW dw)
find_library(LIBIBERTY iberty)
if(HILO_DIS AND NOT (LIBELF AND LIBDW AND LIBIBERTY))
  message(WARNING "hilo will lack its `dis` command until libelf-dev, libdw-dev and libiberty-dev are installed")
  set(HILO_DIS OFF)
endif()
if(NOT HILO_DIS)
  list(FILTER tool_sources EXCLUDE REGEX "/tools/dis/[^/]*$")
endif()
add_executable(hilo ${tool_sources})
target_compile_definitions(hilo PRIVATE HILO_DIS=$<BOOL:${HILO_DIS}>)

# The plugin for GNU ld.  The linker's process has no run time for sanitizers.
add_library(hilo_plugin MODULE tools/plugin/plugin.c)
set_target_properties(hilo_plugin PROPERTIES PREFIX "" OUTPUT_NAME hilo-plugin)
target_include_directories(hilo_plugin PRIVATE include)
if(CMAKE_C_FLAGS MATCHES -fsanitize)
  target_compile_options(hilo_plugin PRIVATE -fno-sanitize=all)
  target_link_options(hilo_plugin PRIVATE -fno-sanitize=all)
endif()
add_dependencies(hilo hilo_plugin)

# The command finds the installed plugin from its own place, so that the prefix may be chosen after configuring.
file(RELATIVE_PATH plugin_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/hilo)
set_source_files_properties(tools/cc/lto/prepare.c PROPERTIES COMPILE_DEFINITIONS PLUGIN_FOLDER="${plugin_folder}")

# For link-time optimisation with a compiler named PREFIX-cc that it takes for clang, CMake insists on PREFIX-llvm-ar and
# PREFIX-llvm-ranlib, and looks for them beside the compiler's real file.  The plain tools serve for hilo's objects.
foreach(tool ar ranlib)
  find_program(HILO_${tool} ${tool})
  foreach(prefix "" mips-linux-gnu- mipsel-linux-gnu- mips64-linux-gnuabi64- mips64el-linux-gnuabi64-)
    list(APPEND archiver_links ${PROJECT_BINARY_DIR}/${prefix}hilo-llvm-${tool})
    file(CREATE_LINK ${HILO_${tool}} ${PROJECT_BINARY_DIR}/${prefix}hilo-llvm-${tool} SYMBOLIC)
  endforeach()
endforeach()

# Loading shared libraries takes a twentieth of the time of a small module, and a seventh of its memory.
find_library(LIBZSTD libzstd.a)
set(static_libraries -static -ldw -lelf -lz -liberty)
if(LIBZSTD)
  list(APPEND static_libraries ${LIBZSTD})
endif()
if(HILO_STATIC AND CMAKE_BUILD_TYPE STREQUAL Release)
  include(CheckCSourceCompiles)
  set(CMAKE_REQUIRED_LIBRARIES ${static_libraries})
  check_c_source_compiles("char elf_compress(void); int main(void) { return elf_compress(); }" HILO_LINKS_STATICALLY)
  unset(CMAKE_REQUIRED_LIBRARIES)
endif()
if(HILO_STATIC AND HILO_LINKS_STATICALLY)
  target_link_libraries(hilo PRIVATE hilo::hilo ${static_libraries})
else()
  target_link_libraries(hilo PRIVATE "$<$<BOOL:${HILO_DIS}>:${LIBDW};${LIBELF};${LIBIBERTY}>" hilo::hilo)
endif()
