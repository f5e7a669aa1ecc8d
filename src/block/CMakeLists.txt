target_sources(nook PRIVATE table.c view.c)
