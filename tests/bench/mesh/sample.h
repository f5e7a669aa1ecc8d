// The chunks that a benchmark meshes, and the ways in which it hands them to the mesher.
#ifndef NOOK_TESTS_BENCH_SAMPLE_H
#define NOOK_TESTS_BENCH_SAMPLE_H

#include <nook/nook.h>

enum { NOOK_SAMPLE_CHUNKS = 48, NOOK_MOST_CHUNKS = 512 };

typedef struct nook_sample {
    nook_world *world;
    nook_block_table *blocks; // NULL unless the scene needs a table.
    nook_chunk_key keys[NOOK_MOST_CHUNKS];
    size_t count;
} nook_sample;

typedef struct nook_scenery {
    int id_count; // If not 0: adds water, leaves and plants, in a table of this many ids.
    bool lit;     // Lights the scene, and adds lamps if there is a table.
} nook_scenery;

nook_sample nook_sample_of_scene(int scene, uint32_t seed, nook_scenery scenery);

// Up to NOOK_SAMPLE_CHUNKS of a world's chunks, evenly spread. The sample takes the world.
nook_sample nook_sample_of_world(nook_world *world);

void nook_light_world(nook_world *world);

void nook_sample_destroy(nook_sample *sample);

// A table of opaque cubes whose tops differ from their sides and whose bottoms are all alike.
nook_block_table *nook_opaque_table(int id_count);

// Ends the program unless `status` is NOOK_OK.
void nook_require(nook_status status);

#endif
