# What `cmake --install` and the Debian package hold. No installed file names the prefix.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS bibweave)
install(TARGETS bibweave_library EXPORT bibweave
  INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES src/api/bibweave.h TYPE INCLUDE)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# generate(KIND FILE FOLDER) installs what `bibweave --generate KIND` prints.
function(generate kind file folder)
  set(path "${PROJECT_BINARY_DIR}/manuals/${file}")
  add_custom_command(OUTPUT "${path}"
    COMMAND bibweave --generate ${kind} > "${path}.part"
    COMMAND "${CMAKE_COMMAND}" -E rename "${path}.part" "${path}"
    DEPENDS bibweave VERBATIM)
  target_sources(bibweave_manuals PRIVATE "${path}")
  install(FILES "${path}" DESTINATION "${folder}")
endfunction()
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/manuals")
add_custom_target(bibweave_manuals ALL)
generate(man bibweave.1 "${CMAKE_INSTALL_MANDIR}/man1")
generate(bash bibweave "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
generate(zsh _bibweave "${CMAKE_INSTALL_DATADIR}/zsh/site-functions")

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/bibweave")
install(EXPORT bibweave NAMESPACE bibweave:: FILE bibweave-targets.cmake
  DESTINATION "${package_folder}")
file(CONFIGURE OUTPUT exported/bibweave-config.cmake @ONLY CONTENT [[
include("${CMAKE_CURRENT_LIST_DIR}/bibweave-targets.cmake")
]])
write_basic_package_version_file(exported/bibweave-config-version.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/exported/bibweave-config.cmake"
  "${PROJECT_BINARY_DIR}/exported/bibweave-config-version.cmake" DESTINATION "${package_folder}")

file(RELATIVE_PATH headers_from_libraries "${CMAKE_INSTALL_FULL_LIBDIR}"
  "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
file(CONFIGURE OUTPUT exported/bibweave.pc @ONLY CONTENT [[
libdir=${pcfiledir}/..
includedir=${libdir}/@headers_from_libraries@

Name: bibweave
Description: @PROJECT_DESCRIPTION@
Version: @PROJECT_VERSION@
Cflags: -I${includedir}
Libs: -L${libdir} -lbibweave
]])
install(FILES "${PROJECT_BINARY_DIR}/exported/bibweave.pc"
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "bibweave maintainers" CACHE STRING "The package's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION
"bibweave reads BibTeX, RIS, CSL, Crossref, DataCite, OpenAlex, dblp and RDF,
and merges the records that describe one work. It converts the result,
answers SPARQL queries over it, and publishes or serves it as a web site.

This package has the program, and libbibweave with its header.")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
  GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/debian.cmake")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION text)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS librdf0-dev)
include(CPack)
