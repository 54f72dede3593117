# find_package(hilo) gives hilo::hilo, the static library, and hilo::shared.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/hilo-targets.cmake)
