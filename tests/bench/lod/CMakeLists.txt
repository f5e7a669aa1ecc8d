foreach(name downsample horizon)
    add_executable(bench_${name} bench_${name}.c yardstick.c)
    target_link_libraries(bench_${name} PRIVATE nook_samples)
endforeach()
