add_library(nook_world_fixture STATIC fixture.c light_model.c ../reference/light.c
                                      ../reference/shapes.c)
target_link_libraries(nook_world_fixture PUBLIC nook_test_support PkgConfig::cmocka)

foreach(suite cells dirty dirty_halo format light light_color light_missing light_random light_threads
              map ray ray_shapes saving world_memory world_threads)
    nook_add_test(test_${suite} nook_world_fixture)
endforeach()
target_compile_definitions(test_format PRIVATE NOOK_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
