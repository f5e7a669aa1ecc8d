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
