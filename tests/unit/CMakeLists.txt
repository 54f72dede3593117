# Each C file here becomes a cmocka program that can reach the library's internals.
find_library(CMOCKA cmocka REQUIRED)

file(GLOB unit_sources CONFIGURE_DEPENDS *.c)
foreach(source ${unit_sources})
  get_filename_component(name ${source} NAME)
  add_executable(${name}.test ${source})
  target_include_directories(${name}.test PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name}.test PRIVATE hilo_objects ${CMOCKA} m)
endforeach()
