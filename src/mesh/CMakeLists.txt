target_sources(nook PRIVATE atlas.c connect.c mesh.c mesher.c point.c ${kernel_files})
