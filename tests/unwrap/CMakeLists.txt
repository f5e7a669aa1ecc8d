nook_add_test(test_unwrap nook_bake_cases)
target_sources(test_unwrap PRIVATE layout.c)
