# The library.  Its sources are first linked into one relocatable object.  That is where link-time optimisation runs,
# once for all that is built from it, and it lets the static library hide its internal names as the shared one does.

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
add_executable(hilo_joined ${library_sources})
set_target_properties(hilo_joined PROPERTIES SUFFIX .o)
target_include_directories(hilo_joined PRIVATE include src)
target_compile_definitions(hilo_joined PRIVATE HILO_VERSION="${PROJECT_VERSION}")
target_compile_options(hilo_joined PRIVATE -fPIC $<$<CONFIG:Release>:-fno-asynchronous-unwind-tables>)
target_link_options(hilo_joined PRIVATE -fPIC -r -nostdlib $<$<CONFIG:Release>:-fno-asynchronous-unwind-tables>)

if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  # Merged accesses read fresh records in wide pieces, which stalls: see ir_copy_fresh.
  target_compile_options(hilo_joined PRIVATE "$<$<CONFIG:Release>:-flto;-fno-store-merging;-fno-tree-slp-vectorize>")
  target_link_options(hilo_joined PRIVATE "$<$<CONFIG:Release>:-flto=auto;-flinker-output=nolto-rel>")
  # The padding that aligns code would be a twentieth of it, and makes it no faster.
  target_compile_options(hilo_joined PRIVATE "$<$<CONFIG:Release>:-fno-align-functions;-fno-align-jumps;-fno-align-loops>")
endif()

# Little of any job's time is spent in these folders, so they are compiled for size.
set(cold_sources ${library_sources})
list(FILTER cold_sources INCLUDE REGEX "/src/(lower/(assembly|dsp|mips16|msa)|lto)/[^/]*$")
set_source_files_properties(${cold_sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)

include(CheckSymbolExists)
check_symbol_exists(__mips__ "" HILO_ON_MIPS)
set(sealed ${PROJECT_BINARY_DIR}/libhilo.o)
add_custom_command(
  OUTPUT ${sealed}
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DOBJCOPY=${CMAKE_OBJCOPY} -DIS_MIPS=${HILO_ON_MIPS}
          -DINPUT=$<TARGET_FILE:hilo_joined> -DOUTPUT=${sealed} -P ${CMAKE_CURRENT_LIST_DIR}/seal.cmake
  DEPENDS hilo_joined
  VERBATIM)
add_custom_target(hilo_sealed DEPENDS ${sealed})

add_library(hilo_static STATIC ${sealed})
add_library(hilo_shared SHARED ${sealed})
set_target_properties(hilo_static PROPERTIES EXPORT_NAME hilo)
set_target_properties(hilo_shared PROPERTIES EXPORT_NAME shared VERSION ${PROJECT_VERSION} SOVERSION 0)
add_library(hilo::hilo ALIAS hilo_static)
add_library(hilo::shared ALIAS hilo_shared)

# Packed relocations save 50 KB.  A C library that defines their tag can also load them.
check_symbol_exists(DT_RELR elf.h HILO_HAS_RELR)
if(HILO_HAS_RELR AND NOT HILO_ON_MIPS)
  target_link_options(hilo_shared PRIVATE LINKER:-z,pack-relative-relocs)
endif()

foreach(library hilo_static hilo_shared)
  add_dependencies(${library} hilo_sealed)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME hilo LINKER_LANGUAGE C)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} PRIVATE Threads::Threads)
endforeach()

# For tests that reach the internal names.
add_library(hilo_objects INTERFACE)
add_dependencies(hilo_objects hilo_joined)
target_include_directories(hilo_objects INTERFACE include)
target_link_libraries(hilo_objects INTERFACE ${PROJECT_BINARY_DIR}/hilo_joined.o Threads::Threads)
