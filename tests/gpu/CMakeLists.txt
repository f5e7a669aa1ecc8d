add_library(nook_gpu_fixture STATIC fixture.c)
target_link_libraries(nook_gpu_fixture PUBLIC nook_host nook_mesh_checks)

foreach(suite mesh updates errors)
    nook_add_test(test_gpu_${suite} nook_gpu_fixture)
endforeach()
nook_add_test(test_gpu_command nook_tools_support)
