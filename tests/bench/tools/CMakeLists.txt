add_executable(bench_files bench_files.c)
target_link_libraries(bench_files PRIVATE nook_race nook_host)
