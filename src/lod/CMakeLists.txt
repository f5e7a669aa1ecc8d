target_sources(nook PRIVATE choose.c downsample.c kinds.c levels.c tree.c ${kernel_files})
