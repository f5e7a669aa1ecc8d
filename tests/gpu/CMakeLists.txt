add_library(nook_gpu_fixture STATIC fixture.c)
target_link_libraries(nook_gpu_fixture PUBLIC nook_host nook_mesh_checks)

foreach(suite mesh updates errors draw)
    nook_add_test(test_gpu_${suite} nook_gpu_fixture)
endforeach()
nook_add_test(test_gpu_command nook_tools_support)

find_library(NOOK_REAL_EGL EGL REQUIRED)
add_library(nook_exact_egl MODULE exact_egl.c)
set_target_properties(nook_exact_egl PROPERTIES OUTPUT_NAME EGL SUFFIX .so.1
                                                LIBRARY_OUTPUT_DIRECTORY exact_egl)
target_include_directories(nook_exact_egl SYSTEM PRIVATE ${NOOK_EGL_INCLUDE_DIR})
target_compile_definitions(nook_exact_egl PRIVATE NOOK_REAL_EGL="${NOOK_REAL_EGL}")
target_link_libraries(nook_exact_egl PRIVATE ${CMAKE_DL_LIBS})
nook_add_test(test_gpu_versions nook_bake_files)
target_compile_definitions(test_gpu_versions
                           PRIVATE NOOK_EXACT_EGL_FOLDER="$<TARGET_FILE_DIR:nook_exact_egl>")
add_dependencies(test_gpu_versions nook_exact_egl)

add_test(NAME test_gpu_spirv
         COMMAND ${CMAKE_COMMAND} -DSHADERS=${PROJECT_SOURCE_DIR}/src/shaders/compute
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/spirv.cmake)
add_test(NAME example_gpu_world COMMAND gpu_world)

# What report.sh runs: each suite whose results depend on the driver, and the benchmarks.
add_executable(describe_gpu describe_gpu.c)
target_link_libraries(describe_gpu PRIVATE nook_host)
set(programs nook_command describe_gpu bench_gpu bench_bake test_gl_context test_render
             test_draw_levels test_draw_looks test_draw_pinholes test_draw_shade test_draw_shapes
             test_gpu_command test_gpu_draw test_gpu_errors test_gpu_mesh test_gpu_updates
             test_surface_draw test_surface_gpu test_bake_gpu)
list(TRANSFORM programs REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE files)
add_custom_target(gpu_report VERBATIM
                  COMMAND ${CMAKE_COMMAND} -DFOLDER=report "-DPROGRAMS=${files}"
                          -P ${CMAKE_CURRENT_SOURCE_DIR}/pack.cmake)
add_dependencies(gpu_report ${programs})
