target_sources(nook PRIVATE cpu.c float_mode.c list.c memory.c status.c)
