target_sources(nook PRIVATE cpu.c memory.c status.c)
