add_executable(bench_gpu bench_gpu.c)
target_link_libraries(bench_gpu PRIVATE nook_race nook_host)
