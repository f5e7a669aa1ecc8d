# Reading models.
pkg_check_modules(assimp REQUIRED assimp)
string(REGEX MATCH "^[0-9]+" assimp_major ${assimp_VERSION})
if(APPLE)
    set(assimp_library ${assimp_LIBDIR}/libassimp.${assimp_major}.dylib)
else()
    set(assimp_library libassimp.so.${assimp_major})
endif()

add_library(nook_model STATIC bytes.c caps.c document.c document_floats.c document_import.c
                              document_parse.c flatten.c importer.c load.c
                              obj_text.c)
target_include_directories(nook_model SYSTEM PRIVATE ${assimp_INCLUDE_DIRS})
target_compile_definitions(nook_model PRIVATE NOOK_ASSIMP_LIBRARY="${assimp_library}")
target_link_libraries(nook_model PUBLIC nook_report PRIVATE ${CMAKE_DL_LIBS})

target_sources(nook_command PRIVATE attach.c command.c maps.c plan.c)
target_link_libraries(nook_command PRIVATE nook_model)
if(NOOK_HAS_OPENGL)
    target_sources(nook_command PRIVATE image.c preview.c)
    target_include_directories(nook_command SYSTEM PRIVATE ${stb_INCLUDE_DIRS})
endif()

# AddressSanitizer looks for the C++ runtime's `throw` as a program starts, not when Assimp comes.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
if("${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}}" MATCHES "-fsanitize=address" AND NOT APPLE)
    target_link_libraries(nook_model PRIVATE -Wl,--no-as-needed -l:libstdc++.so.6)
endif()
