target_sources(nook PRIVATE attributes.c corners.c parts.c triangulator.c)
