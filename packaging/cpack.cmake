# CPack reads this once for each generator.
if(CPACK_GENERATOR STREQUAL TGZ)
    set(CPACK_COMPONENTS_ALL kerf shell sftp dev libraries)
    set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
    set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
    set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
    return()
endif()

set(CPACK_COMPONENTS_ALL kerf shell sftp dev)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(same_kerf "kerf (= ${CPACK_PACKAGE_VERSION})")

set(CPACK_DEBIAN_KERF_PACKAGE_NAME kerf)
set(CPACK_DEBIAN_KERF_DESCRIPTION "The server, and the tools that read, search and edit local files.")
set(CPACK_DEBIAN_KERF_PACKAGE_RECOMMENDS "kerf-plugin-shell, kerf-plugin-sftp")

set(CPACK_DEBIAN_SHELL_PACKAGE_NAME kerf-plugin-shell)
set(CPACK_DEBIAN_SHELL_DESCRIPTION "The tools that run commands.")
set(CPACK_DEBIAN_SHELL_PACKAGE_DEPENDS "${same_kerf}")

set(CPACK_DEBIAN_SFTP_PACKAGE_NAME kerf-plugin-sftp)
set(CPACK_DEBIAN_SFTP_DESCRIPTION "Files on other machines, over SSH.")
set(CPACK_DEBIAN_SFTP_PACKAGE_DEPENDS "${same_kerf}")
set(CPACK_DEBIAN_SFTP_PACKAGE_RECOMMENDS openssh-client)

set(CPACK_DEBIAN_DEV_PACKAGE_NAME kerf-dev)
set(CPACK_DEBIAN_DEV_DESCRIPTION "Headers, libraries and CMake files for writing plugins.")
set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS
    "${same_kerf}, libboost-json${CPACK_KERF_BOOST}-dev, libfmt-dev, libpcre2-dev, libxxhash-dev, pkgconf")
