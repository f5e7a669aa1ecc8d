# The installed package: files for find_package and pkg-config, and cpack's settings. Each library
# of the export set `nook-targets` is described from what it links.
include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/nook)
set(pc_folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
set(shader_folder ${CMAKE_INSTALL_DATADIR}/nook/shaders)

# The .pc files find everything from their own place, so that the package can be moved.
file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})
cmake_path(APPEND pc_libdir "\${prefix}" ${CMAKE_INSTALL_LIBDIR})
cmake_path(APPEND pc_includedir "\${prefix}" ${CMAKE_INSTALL_INCLUDEDIR})
cmake_path(APPEND pc_shaderdir "\${prefix}" ${shader_folder})

# Installs a library's .pc file, and adds its line to `components` for nook-config.cmake.
function(describe_library target)
    set(requires "")
    set(needs "")
    set(flags -l${target})
    get_target_property(libraries ${target} LINK_LIBRARIES)
    foreach(library IN LISTS libraries)
        if(library MATCHES "^nook(::nook)?$")
            list(APPEND requires nook)
        elseif(library MATCHES "^PkgConfig::(.+)")
            list(APPEND requires ${${CMAKE_MATCH_1}_MODULE_NAME})
            list(APPEND needs ${library} ${${CMAKE_MATCH_1}_MODULE_NAME})
        elseif(library MATCHES "::|/|\\$<")
            message(FATAL_ERROR "The package cannot describe ${library}, which ${target} links")
        elseif(library)
            list(APPEND flags -l${library})
        endif()
    endforeach()

    list(JOIN requires " " requires)
    list(JOIN flags " " flags)
    string(REPLACE _ - pc_name ${target})
    configure_file(nook.pc.in ${pc_name}.pc @ONLY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${pc_name}.pc DESTINATION ${pc_folder})

    string(REGEX REPLACE "^nook_" "" component ${target})
    list(JOIN needs " " needs)
    set(components "${components}_nook_find_component(${component} ${needs})\n" PARENT_SCOPE)
endfunction()

set(components "")
foreach(target nook nook_gpu nook_io)
    if(TARGET ${target})
        describe_library(${target})
    endif()
endforeach()

configure_package_config_file(nook-config.cmake.in nook-config.cmake
                              INSTALL_DESTINATION ${config_folder} PATH_VARS shader_folder
                              NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(nook-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT nook-targets NAMESPACE nook:: DESTINATION ${config_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/nook-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/nook-config-version.cmake DESTINATION ${config_folder})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/nook
        RENAME copyright)

# A build has one set of cpack settings, and a parent project's are its own.
if(PROJECT_IS_TOP_LEVEL)
    include(cpack.cmake)
endif()
