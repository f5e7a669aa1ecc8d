/** How a surface looks, as .vox files give it and exports take it. Part of nook::io. */
#ifndef NOOK_MATERIAL_H
#define NOOK_MATERIAL_H

#include "base.h"

/** All but the colour run from 0 to 1. */
typedef struct nook_material {
    uint8_t color[3]; /**< sRGB. */
    float transparency;
    float emission; /**< How strongly it glows in its own colour. */
    float metalness;
    float roughness;
} nook_material;

#endif
