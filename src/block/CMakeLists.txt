target_sources(nook PRIVATE layout.c table.c view.c)
