add_library(nook_bake_cases STATIC cases.c cases_maps.c cases_models.c cases_shade.c shapes.c
                                   ../reference/bake.c)
target_link_libraries(nook_bake_cases PUBLIC nook_test_support PkgConfig::cmocka)

nook_add_test(test_bake nook_bake_cases)
nook_add_test(test_bake_calls nook_bake_cases)

if(NOOK_BUILD_TOOLS)
    nook_add_test(test_bake_threads nook_bake_cases nook_host)

    add_library(nook_bake_files STATIC files.c)
    target_link_libraries(nook_bake_files PUBLIC nook_tools_support PkgConfig::stb)
    nook_add_test(test_bake_obj nook_bake_files)
    nook_add_test(test_bake_gltf nook_bake_files)
    nook_add_test(test_bake_reader nook_bake_files meshoptimizer::meshoptimizer)
    nook_add_test(test_bake_uvs nook_bake_files)
    nook_add_test(test_bake_limits nook_bake_files)

    add_test(NAME example_bake_map COMMAND bake_map)
    set_tests_properties(example_bake_map PROPERTIES PASS_REGULAR_EXPRESSION "is 0.4[3-6] open")
endif()
if(NOOK_BUILD_TOOLS AND NOOK_HAS_OPENGL)
    nook_add_test(test_bake_gpu nook_bake_cases nook_host)
    nook_add_test(test_bake_preview nook_bake_files)
endif()
