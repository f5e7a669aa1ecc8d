target_sources(nook PRIVATE quad.c)
