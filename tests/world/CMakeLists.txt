nook_add_test(test_cells)
