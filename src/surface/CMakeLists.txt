target_sources(nook PRIVATE cases.c cones.c field.c surfacer.c ${kernel_files})
