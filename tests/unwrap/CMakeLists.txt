add_library(nook_unwrap_layout STATIC layout.c)
target_link_libraries(nook_unwrap_layout PUBLIC nook_test_support PkgConfig::cmocka)

nook_add_test(test_unwrap nook_unwrap_layout nook_bake_cases)

if(NOOK_BUILD_TOOLS)
    add_test(NAME example_unwrap COMMAND unwrap)
    set_tests_properties(example_unwrap PROPERTIES PASS_REGULAR_EXPRESSION "Vertex 7 copies vertex 1")
endif()
