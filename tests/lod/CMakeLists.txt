add_library(nook_lod_fixture STATIC fixture.c model.c ../reference/lod.c)
target_link_libraries(nook_lod_fixture PUBLIC nook_test_support PkgConfig::cmocka)

foreach(suite choose downsample levels levels_threads)
    nook_add_test(test_${suite} nook_lod_fixture)
endforeach()
