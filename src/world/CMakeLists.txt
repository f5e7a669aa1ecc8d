target_sources(nook PRIVATE box.c cell.c checksum.c chunk.c contents.c dirty.c format.c light_log.c
                            map.c pad.c palette.c ray.c read.c snapshot.c stream.c world.c write.c
                            ${kernel_files})
