target_sources(nook PRIVATE blend.c blocks.c cases.c cones.c field.c surfacer.c triangles.c ${kernel_files})
