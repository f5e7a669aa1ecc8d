add_library(nook_bake_subject OBJECT subject.c)
target_link_libraries(nook_bake_subject PUBLIC nook_race nook_host)

add_executable(bench_bake bench_bake.c)
target_link_libraries(bench_bake PRIVATE nook_bake_subject)

find_path(NOOK_EMBREE_INCLUDE_DIR embree3/rtcore.h)
find_library(NOOK_EMBREE_LIBRARY embree3)
if(NOOK_EMBREE_INCLUDE_DIR AND NOOK_EMBREE_LIBRARY)
    add_executable(bench_bake_embree bench_bake_embree.c points.c tracer.c)
    target_include_directories(bench_bake_embree SYSTEM PRIVATE ${NOOK_EMBREE_INCLUDE_DIR})
    target_link_libraries(bench_bake_embree PRIVATE nook_bake_subject ${NOOK_EMBREE_LIBRARY})
    set_source_files_properties(tracer.c PROPERTIES COMPILE_OPTIONS -march=native)
endif()
