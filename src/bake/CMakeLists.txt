target_sources(nook PRIVATE bake.c clean.c deliver.c depth_maps.c input.c job.c mesh.c patch.c
                            scene.c shade.c sides.c strip.c texels.c tree.c uv_fit.c vertices.c
                            views.c ${kernel_files})
