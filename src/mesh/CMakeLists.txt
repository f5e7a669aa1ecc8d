target_sources(nook PRIVATE connect.c mesher.c point.c quad.c sort.c
                            kernel_portable.c kernel_sse2.c kernel_avx2.c kernel_avx512.c)
