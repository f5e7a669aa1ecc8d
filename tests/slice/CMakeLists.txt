nook_add_test(test_slice nook_mesh_checks)
if(NOOK_BUILD_TOOLS)
    nook_add_test(test_png nook::io PkgConfig::stb PkgConfig::deflate)
endif()
