target_sources(nook PRIVATE arena.c cpu.c float_mode.c list.c memory.c status.c)
