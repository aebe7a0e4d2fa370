# What `cmake --install` lays down, and the Debian package that `cpack` makes of it.
include(GNUInstallDirs)

install(TARGETS petrichor shared_library)
install(FILES library/petrichor.h TYPE INCLUDE)

# The program writes its own manual page and completions, so they cannot fall behind its options.
function(install_description kind name destination)
  set(file ${PROJECT_BINARY_DIR}/described/${name})
  add_custom_command(OUTPUT ${file} COMMAND petrichor help --${kind} > ${file} DEPENDS petrichor)
  add_custom_target(describe_${kind} ALL DEPENDS ${file})
  install(FILES ${file} DESTINATION ${destination})
endfunction()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/described)
install_description(man petrichor.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_description(bash petrichor ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install_description(zsh _petrichor ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install_description(fish petrichor.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)

# Relative to itself, so that it holds under any prefix.
file(RELATIVE_PATH prefix_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(library/petrichor.pc.in petrichor.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/petrichor.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

# Libraries that are opened late are not linked, so dpkg-shlibdeps cannot see them.
get_property(late_libraries GLOBAL PROPERTY LATE_LIBRARIES)
execute_process(COMMAND dpkg-query --search ${late_libraries} OUTPUT_VARIABLE owners ERROR_QUIET)
string(REGEX REPLACE ":[^\n]*\n" ";" owners "${owners}")
list(REMOVE_ITEM owners "")
list(JOIN owners ", " CPACK_DEBIAN_PACKAGE_DEPENDS)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Petrichor maintainers")
set(CPACK_PACKAGE_DESCRIPTION "Plays nets through its own sampler or SuperDirt, renders them to files,
and says beforehand how long they loop and whether they can get stuck.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION sound)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fluid-soundfont-gm | timgm6mb-soundfont")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_STRIP_FILES ON)
include(CPack)
