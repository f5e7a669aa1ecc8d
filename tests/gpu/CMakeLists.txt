add_library(nook_gpu_fixture STATIC fixture.c)
target_link_libraries(nook_gpu_fixture PUBLIC nook_host nook_mesh_checks)

foreach(suite mesh updates errors draw)
    nook_add_test(test_gpu_${suite} nook_gpu_fixture)
endforeach()
nook_add_test(test_gpu_command nook_tools_support)
add_test(NAME test_gpu_spirv
         COMMAND ${CMAKE_COMMAND} -DSHADERS=${PROJECT_SOURCE_DIR}/src/shaders/compute
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/spirv.cmake)
add_test(NAME example_gpu_world COMMAND gpu_world)
