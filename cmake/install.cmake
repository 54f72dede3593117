# What `cmake --install` installs, and the package that CPack makes of it.

include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/hilo)
install(TARGETS hilo_static hilo_shared EXPORT hilo)
install(DIRECTORY include/hilo TYPE INCLUDE)
install(EXPORT hilo NAMESPACE hilo:: FILE hilo-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(hilo-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/hilo-config.cmake ${PROJECT_BINARY_DIR}/hilo-config-version.cmake DESTINATION ${package_folder})

# The prefix is relative to the file, so that it may be chosen after configuring.
file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/hilo.pc.in hilo.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/hilo.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES docs/man/libhilo.3 DESTINATION ${CMAKE_INSTALL_MANDIR}/man3)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN man EXCLUDE)

if(HILO_TOOLS)
  install(TARGETS hilo)
  install(TARGETS hilo_plugin DESTINATION ${CMAKE_INSTALL_LIBDIR}/hilo)
  install(FILES ${archiver_links} TYPE BIN)
  install(DIRECTORY docs/man/ DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 FILES_MATCHING PATTERN *.1)
  install(FILES tools/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME hilo)
  install(FILES tools/completion.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions RENAME _hilo)

  # The links have the names of the tools that hilo stands in for, so they stay off the PATH until a user asks.
  set(link_folder ${CMAKE_INSTALL_LIBEXECDIR}/hilo)
  file(RELATIVE_PATH link_target ${CMAKE_INSTALL_FULL_LIBEXECDIR}/hilo ${CMAKE_INSTALL_FULL_BINDIR}/hilo)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/installed-links)
  file(STRINGS tools/commands.def commands REGEX "^COMMAND")
  foreach(command ${commands})
    if(command MATCHES "\"[^\"]*\", *\"([^\"]+)\",")
      file(CREATE_LINK ${link_target} ${PROJECT_BINARY_DIR}/installed-links/${CMAKE_MATCH_1} SYMBOLIC)
    endif()
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS tools/commands.def)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/installed-links/ DESTINATION ${link_folder})
  include(cmake/cross.cmake)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The hilo developers")
set(CPACK_PACKAGE_DESCRIPTION "hilo turns LLVM IR, assembly or calls of its C API into MIPS code.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang, qemu-user")
include(CPack)
