option(NOOK_FUZZ "Link the harnesses with libFuzzer, and let it watch the libraries" OFF)
if(NOOK_FUZZ)
    # The references and checks are left out: their branches would only distract the search.
    target_compile_options(nook_io PRIVATE -fsanitize=fuzzer-no-link)
    # Tracing each comparison in the kernels' loops costs far more than it finds.
    target_compile_options(nook PRIVATE -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
    # Sanitized, the references would take nearly all the time.
    set_source_files_properties(../reference/mesh.c ../reference/light.c DIRECTORY ../mesh ../world
                                PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")
endif()

# Without the option a harness is only compiled, which keeps it in step with the API.
function(nook_add_fuzzer name)
    if(NOOK_FUZZ)
        add_executable(fuzz_${name} fuzz_${name}.c)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(fuzz_${name} OBJECT fuzz_${name}.c)
    endif()
    target_link_libraries(fuzz_${name} PRIVATE nook_test_support PkgConfig::cmocka ${ARGN})
endfunction()

nook_add_fuzzer(vox nook::io)
nook_add_fuzzer(world nook_world_fixture)
nook_add_fuzzer(light nook_world_fixture)
nook_add_fuzzer(mesh nook_mesh_checks)
nook_add_fuzzer(lod nook_lod_fixture)
nook_add_fuzzer(surface nook_surface_support)
nook_add_fuzzer(bake nook_unwrap_layout)

add_executable(write_seeds write_seeds.c)
target_link_libraries(write_seeds PRIVATE nook_vox_file)
