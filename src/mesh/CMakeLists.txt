target_sources(nook PRIVATE connect.c mesher.c point.c quad.c sort.c
                            ${kernel_files})
