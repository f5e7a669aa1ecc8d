target_sources(nook PRIVATE batch.c chunk.c flood.c lamp.c relax.c rule.c side.c update.c window.c
                            ${kernel_files})
