# These two are opened only for a model that needs them.
pkg_check_modules(assimp REQUIRED assimp)
find_package(meshoptimizer CONFIG REQUIRED)
set_target_properties(meshoptimizer::meshoptimizer PROPERTIES IMPORTED_GLOBAL ON)
get_target_property(meshopt_includes meshoptimizer::meshoptimizer INTERFACE_INCLUDE_DIRECTORIES)
get_target_property(meshopt_file meshoptimizer::meshoptimizer LOCATION)
string(REGEX MATCH "^[0-9]+" assimp_major ${assimp_VERSION})
if(APPLE)
    set(assimp_library ${assimp_LIBDIR}/libassimp.${assimp_major}.dylib)
    set(meshopt_library ${meshopt_file})
else()
    set(assimp_library libassimp.so.${assimp_major})
    set(meshopt_library $<TARGET_SONAME_FILE_NAME:meshoptimizer::meshoptimizer>)
endif()

target_sources(nook_command PRIVATE attach.c bytes.c command.c document.c flatten.c image.c import.c
                                    import_materials.c look.c maps.c model.c obj_text.c pack.c
                                    parse.c plan.c)
if(NOOK_HAS_OPENGL)
    target_sources(nook_command PRIVATE preview.c)
endif()
target_include_directories(nook_command SYSTEM PRIVATE ${assimp_INCLUDE_DIRS} ${meshopt_includes}
                                                       ${stb_INCLUDE_DIRS})
target_compile_definitions(nook_command PRIVATE NOOK_ASSIMP_LIBRARY="${assimp_library}"
                                                NOOK_MESHOPT_LIBRARY="${meshopt_library}")
target_link_libraries(nook_command PRIVATE ${CMAKE_DL_LIBS})

# AddressSanitizer looks for the C++ runtime's `throw` as a program starts, not when Assimp comes.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
if("${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}}" MATCHES "-fsanitize=address" AND NOT APPLE)
    target_link_libraries(nook_command PRIVATE -Wl,--no-as-needed -l:libstdc++.so.6)
endif()
