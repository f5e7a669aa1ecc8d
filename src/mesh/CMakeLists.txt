target_sources(nook PRIVATE atlas.c connect.c drops.c mesh.c mesher.c point.c seam.c ${kernel_files})

# These kernels' vector code is explicit. What is left is bit picking, which a compiler's own
# vectorizer makes slower.
set_source_files_properties(kernel_avx2.c kernel_avx512.c TARGET_DIRECTORY nook PROPERTIES
                            COMPILE_OPTIONS $<$<C_COMPILER_ID:GNU>:-fno-tree-vectorize>)
