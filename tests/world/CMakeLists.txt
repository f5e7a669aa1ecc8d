add_library(nook_world_fixture STATIC fixture.c ../reference/light.c)
target_link_libraries(nook_world_fixture PUBLIC nook_test_support PkgConfig::cmocka)

foreach(suite cells light_random)
    nook_add_test(test_${suite} nook_world_fixture)
endforeach()
