target_sources(nook PRIVATE atlas.c connect.c mesher.c point.c quad.c sort.c ${kernel_files})
