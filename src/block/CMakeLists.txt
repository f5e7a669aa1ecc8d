target_sources(nook PRIVATE block.c layout.c read.c shape.c view.c)
