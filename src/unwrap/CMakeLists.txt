target_sources(nook PRIVATE charts.c overlap.c pack.c sort.c unwrap.c)
