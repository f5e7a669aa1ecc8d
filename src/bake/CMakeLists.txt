target_sources(nook PRIVATE bake.c clean.c deliver.c depth_maps.c input.c job.c patch.c scene.c
                            shade.c strip.c texels.c tree.c vertices.c views.c ${kernel_files})
