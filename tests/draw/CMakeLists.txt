nook_add_test(test_shader_source nook_tools_support)
target_compile_definitions(test_shader_source PRIVATE
                           NOOK_SHADER_DIR="${PROJECT_SOURCE_DIR}/src/shaders")

if(NOT NOOK_HAS_OPENGL)
    return()
endif()

add_library(nook_studio STATIC studio.c)
target_link_libraries(nook_studio PUBLIC nook_host nook_test_support PkgConfig::cmocka)

nook_add_test(test_gl_context nook_host)
nook_add_test(test_draw_shade nook_studio nook_mesh_checks)
nook_add_test(test_draw_pinholes nook_studio)
nook_add_test(test_draw_shapes nook_studio)
nook_add_test(test_draw_looks nook_studio)
nook_add_test(test_draw_levels nook_studio)
nook_add_test(test_render nook_tools_support PkgConfig::stb)

if(TARGET tutorial)
    add_executable(figures figures.c)
    target_link_libraries(figures PRIVATE nook_host PkgConfig::stb)
    add_custom_target(update_figures COMMAND figures COMMAND tutorial
                      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/docs/tutorial)
    nook_add_test(test_tutorial nook_tools_support)
    target_compile_definitions(test_tutorial PRIVATE NOOK_TUTORIAL="$<TARGET_FILE:tutorial>"
                               NOOK_FIGURES="$<TARGET_FILE:figures>"
                               NOOK_PICTURES="${PROJECT_SOURCE_DIR}/docs/tutorial")
    add_dependencies(test_tutorial tutorial figures)
endif()

if(TARGET sandbox)
    pkg_check_modules(x11 REQUIRED IMPORTED_TARGET x11)
    nook_add_test(test_sandbox nook_tools_support PkgConfig::x11)
    target_compile_definitions(test_sandbox PRIVATE NOOK_SANDBOX="$<TARGET_FILE:sandbox>")
    add_dependencies(test_sandbox sandbox)
endif()
