add_library(nook_unwrap_layout STATIC layout.c)
target_link_libraries(nook_unwrap_layout PUBLIC nook_test_support PkgConfig::cmocka)

nook_add_test(test_unwrap nook_unwrap_layout nook_bake_cases)
