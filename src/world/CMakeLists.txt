target_sources(nook PRIVATE box.c cell.c checksum.c chunk.c contents.c dirty.c drops.c format.c history.c
                            light_log.c load.c map.c palette.c ray.c ray_shape.c read.c sky.c snapshot.c
                            stream.c world.c write.c ${kernel_files})
