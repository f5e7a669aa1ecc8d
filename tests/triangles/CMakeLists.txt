add_library(nook_soup STATIC soup.c)
target_link_libraries(nook_soup PUBLIC nook_test_support PkgConfig::cmocka)

nook_add_test(test_triangles nook_soup)
nook_add_test(test_shape_triangles nook_soup)
nook_add_test(test_color_triangles nook_soup)
