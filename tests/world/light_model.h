// What docs/light.md says a world remembers of the chunks that are not loaded, for a world of up to
// 2x2x2 chunks. Changes go through it, so that it can check their status and then the light.
#ifndef NOOK_TESTS_WORLD_LIGHT_MODEL_H
#define NOOK_TESTS_WORLD_LIGHT_MODEL_H

#include "fixture.h"

typedef struct nook_model_shade {
    bool present;
    bool sun[32][32]; // By z and x.
} nook_model_shade;

typedef struct nook_model_chunk {
    bool was_unloaded, absent;
    nook_model_shade shade; // What it casts while it is missing.
} nook_model_chunk;

// An encoded chunk, and what it must remember of its surroundings.
typedef struct nook_model_save {
    size_t size;
    uint8_t bytes[NOOK_MAX_ENCODED_SIZE];
    nook_chunk_key key;
    int sides, roof;
    nook_model_shade shade;
} nook_model_save;

// Set the first four fields, and leave the rest zero.
typedef struct nook_light_model {
    nook_world *world;
    nook_world_options options;
    const nook_block *blocks;
    nook_box box;
    nook_model_chunk chunks[4][4][4]; // With one more on each side.
} nook_light_model;

// Each returns whether the world took the write.
bool nook_model_set(nook_light_model *model, nook_cell cell, uint16_t id);
bool nook_model_fill(nook_light_model *model, nook_box box, uint16_t id);

// `covered` is what the chunk was created with. Any unsaved writes at `key` count as saved.
void nook_model_insert(nook_light_model *model, nook_chunk_key key, nook_chunk *chunk,
                       bool covered);
void nook_model_unload(nook_light_model *model, nook_chunk_key key);

// The light must be up to date for these two.
void nook_model_check(nook_light_model *model);
void nook_model_encode(nook_light_model *model, nook_chunk_key key, nook_model_save *save);

void nook_model_decode(nook_light_model *model, nook_chunk_key key, const nook_model_save *save);

#endif
