target_sources(nook PRIVATE chunk.c flood.c lamp.c relax.c rule.c side.c update.c window.c
                            kernel_portable.c kernel_sse2.c kernel_avx2.c kernel_avx512.c)
