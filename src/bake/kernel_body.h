// The baker's kernels, over the vector operations that the including file chose. No lane's result
// depends on another lane, so every width gives the same bits.
#ifndef NOOK_BAKE_KERNEL_BODY_H
#define NOOK_BAKE_KERNEL_BODY_H

#include "contact.h"
#include "draw.h"
#include "gather.h"
#include "trace.h"

#define NOOK_BAKE_KERNELS                                                                          \
    { draw, gather, find_contacts, trace }

#endif
