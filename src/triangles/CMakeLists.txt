target_sources(nook PRIVATE arrays.c cubes.c triangulator.c)
