nook_add_test(test_vectors)

# operations.c is built once for each set. The condition is the one of that set's kernel files.
set(sets portable sse2 avx2 avx512 neon wasm128)
set(conditions 1 NOOK_X86 NOOK_X86 NOOK_X86 NOOK_NEON NOOK_WASM128)
foreach(set condition IN ZIP_LISTS sets conditions)
    add_library(nook_operations_${set} OBJECT operations.c)
    target_link_libraries(nook_operations_${set} PRIVATE nook::nook)
    target_compile_definitions(nook_operations_${set} PRIVATE NOOK_SET_IS_BUILT=${condition}
        NOOK_SET_HEADER="../../src/base/vec_${set}.h" NOOK_SET_TABLE=nook_operations_${set})
    target_link_libraries(test_vectors PRIVATE nook_operations_${set})
endforeach()

nook_add_test(test_allocator)
nook_add_test(test_float_mode nook_bake_cases)

nook_add_test(test_hashes nook_world_fixture)
target_compile_definitions(test_hashes PRIVATE NOOK_HASHES="${CMAKE_CURRENT_SOURCE_DIR}/hashes.txt")
add_custom_target(update_hashes COMMAND test_hashes --write)
