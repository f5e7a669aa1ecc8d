// Light by a plain queue search on flat arrays, straight from the rules in docs/light.md.
#ifndef NOOK_TESTS_REFERENCE_LIGHT_H
#define NOOK_TESTS_REFERENCE_LIGHT_H

#include <nook/block.h>

// Light moves only through loaded cells. One that is sky is not loaded, and has full sun for the
// cell below it.
enum { NOOK_CELL_LOADED = 1, NOOK_CELL_UNDERGROUND = 2, NOOK_CELL_SKY = 4 };

// The arrays have one element a cell: x fastest, then y, then z. The outermost cells must not be
// loaded.
typedef struct nook_light_scene {
    int size[3];
    uint16_t *ids;
    uint8_t *flags;
    const nook_block *blocks;
    int sun_decay;
} nook_light_scene;

typedef struct nook_light_kind {
    int stops; // A mask of sides.
    bool thick;
} nook_light_kind;

// Of the shapes, it knows the boxes that shapes.h does.
nook_light_kind nook_reference_light_kind(const nook_block *blocks, uint16_t id);

// Whether two blocks that are neighbours along `axis` fill opposite halves of the side between
// them.
bool nook_reference_halves_close(nook_light_kind a, nook_light_kind b, int axis);

// Writes the light of each loaded cell, and 0 elsewhere.
void nook_reference_light(const nook_light_scene *scene, uint8_t *light);

// The same, with the levels of sun, red, green and blue from the lowest nibble up.
void nook_reference_colored_light(const nook_light_scene *scene, uint16_t *light);

// Coloured light as a byte: sun, and the highest of the rest.
uint8_t nook_reference_light_byte(uint16_t light);

#endif
