target_sources(nook PRIVATE layout.c read.c table.c view.c)
