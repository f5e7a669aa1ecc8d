target_sources(nook PRIVATE raster.c slice.c)
