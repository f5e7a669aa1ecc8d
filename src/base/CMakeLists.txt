target_sources(nook PRIVATE cpu.c list.c memory.c status.c)
