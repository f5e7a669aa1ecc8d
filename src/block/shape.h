// From a block's boxes or quads to the quads that the mesher picks from, and what they cover.
#ifndef NOOK_BLOCK_SHAPE_H
#define NOOK_BLOCK_SHAPE_H

#include "table.h"

// What lasts while the shapes of one table are added to it.
typedef struct nook_shape_builder nook_shape_builder;

nook_shape_builder *nook_shape_builder_create(nook_block_table *table); // NULL without memory.

// Finishes the table's `covered`, and frees the builder. Returns false if memory runs out.
bool nook_shape_builder_finish(nook_shape_builder *builder);

// What is wrong with a block's shape, or NULL.
const char *nook_shape_fault(const nook_block *block);

// Adds the quads of a valid block of boxes, quads or a cross, and sets its outlines. Settles its
// masks of sides, and says in `*thick` whether it is. Returns NOOK_ERROR_LIMIT or
// NOOK_ERROR_MEMORY.
nook_status nook_add_shape(nook_shape_builder *builder, nook_block *block, nook_block_shape *shape,
                           bool *thick);

// Adds the six sides of a flowing fluid.
nook_status nook_add_fluid(nook_shape_builder *builder, const nook_block *fluid);

#endif
