set(CPACK_GENERATOR TGZ)
if(WIN32)
    set(CPACK_GENERATOR ZIP)
elseif(EXISTS /etc/debian_version AND NOT CMAKE_CROSSCOMPILING)
    list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_FILE_NAME nook-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The Nook authors")
set(CPACK_PACKAGE_DESCRIPTION "Static C libraries, their headers and shaders, and the nook command.")
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" "^${PROJECT_SOURCE_DIR}/build/")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
if(NOOK_BUILD_TOOLS)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    # What linking nook::io takes, and what the command opens to draw and to read models.
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
        "libcjson-dev, libdeflate-dev, pkg-config, libegl1, libassimp-dev, libmeshoptimizer-dev")
endif()

include(CPack)
