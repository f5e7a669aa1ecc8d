add_library(nook_mesh_checks STATIC check.c check_shapes.c generate.c volume.c ../reference/mesh.c
                                    ../reference/shapes.c)
target_link_libraries(nook_mesh_checks PUBLIC nook_test_support PkgConfig::cmocka)

nook_add_test(test_mesh_random nook_mesh_checks)
nook_add_test(test_read_back nook_mesh_checks)
foreach(suite cases color errors seams shapes shading threads)
    nook_add_test(test_mesh_${suite} nook_mesh_checks)
endforeach()
