/** How a surface looks, as .vox files give it and exports take it. Part of nook::io. */
#ifndef NOOK_MATERIAL_H
#define NOOK_MATERIAL_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** With every field but the colour zero, it is opaque and glossy. */
typedef struct nook_material {
    uint8_t color[3];   /**< sRGB. */
    float transparency; /**< 0..1: the share of light that passes through. */
    float emission;     /**< 0..1: how strongly it glows in its own colour. */
    float metalness;    /**< 0..1. */
    float roughness;    /**< 0..1. */
    float power;        /**< 0..16: each step doubles the glow. */
    float ior;          /**< The index of refraction of glass, from 1. 0 means 1.5. */
    bool cloud;         /**< Light passes through gaps in it, not through a surface as in glass. */
} nook_material;

/** The alpha with which to blend a material. Even the clearest glass has enough to be seen. */
inline float nook_material_alpha(const nook_material *material) {
    return material->transparency < 0.875f ? 1 - material->transparency : 0.125f;
}

#ifdef __cplusplus
}
#endif

#endif
