target_sources(nook PRIVATE arrays.c cubes.c shapes.c triangulator.c)
