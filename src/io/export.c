#include "export.h"

#include <float.h>
#include <stdlib.h>

#include "../base/color.h"

extern inline float nook_material_alpha(const nook_material *material);

static bool same_arrays(const nook_triangles *a, const nook_triangles *b) {
    return !a->normals == !b->normals && !a->uvs == !b->uvs && !a->colors == !b->colors &&
           !a->linear_colors == !b->linear_colors;
}

// NULL has no numbers. There is no early return, so that this becomes vector code.
static bool all_finite(const float *numbers, size_t count) {
    uint32_t others = 0;
    for (size_t i = 0; numbers && i < count; i++) others |= !(fabsf(numbers[i]) <= FLT_MAX);
    return !others;
}

static nook_status check_mesh(const nook_scene *scene, const nook_triangle_mesh *mesh) {
    if (mesh->part_count && !mesh->parts) return NOOK_ERROR_ARGUMENT;
    for (size_t i = 0; i < mesh->part_count; i++) {
        const nook_triangles *part = &mesh->parts[i];
        if (!part->positions || !part->indices) return NOOK_ERROR_ARGUMENT;
        uint32_t outside = 0;
        const uint32_t vertex_count = (uint32_t)part->vertex_count;
        for (size_t j = 0; j < 3 * part->triangle_count; j++)
            outside |= part->indices[j] >= vertex_count;
        if (outside || part->triangle_count == 0 || !same_arrays(part, mesh->parts) ||
            nook_material_of(scene, part) >= nook_material_count(scene))
            return NOOK_ERROR_VALUE;
        if (!all_finite(part->positions, 3 * part->vertex_count) ||
            !all_finite(part->normals, 3 * part->vertex_count) ||
            !all_finite(part->uvs, 2 * part->vertex_count))
            return NOOK_ERROR_NOT_FINITE;
    }
    return NOOK_OK;
}

nook_status nook_check_materials(const FILE *file, const nook_scene *scene) {
    if (!file || !scene || (scene->material_count && !scene->materials)) return NOOK_ERROR_ARGUMENT;
    for (size_t i = 0; i < scene->material_count; i++) {
        const nook_material *material = &scene->materials[i];
        const float values[] = {material->transparency, material->emission, material->metalness,
                                material->roughness,    material->power,    material->ior};
        if (!all_finite(values, 6)) return NOOK_ERROR_NOT_FINITE;
        if (material->power > 16 || (material->ior != 0 && material->ior < 1))
            return NOOK_ERROR_VALUE;
    }
    return NOOK_OK;
}

nook_status nook_check_scene(const FILE *file, const nook_scene *scene) {
    if (!scene || (scene->mesh_count && !scene->meshes) || (scene->node_count && !scene->nodes))
        return NOOK_ERROR_ARGUMENT;
    for (size_t i = 0; i < scene->node_count; i++) {
        const nook_node *node = &scene->nodes[i];
        if ((node->parent != -1 && (size_t)node->parent >= i) ||
            (node->mesh != -1 && (size_t)node->mesh >= scene->mesh_count))
            return NOOK_ERROR_VALUE;
        for (int row = 0; row < 3; row++)
            if (!all_finite(node->matrix[row], 4)) return NOOK_ERROR_NOT_FINITE;
    }
    nook_status status = nook_check_materials(file, scene);
    for (size_t i = 0; i < scene->mesh_count && status == NOOK_OK; i++)
        status = check_mesh(scene, &scene->meshes[i]);
    return status;
}

size_t nook_material_count(const nook_scene *scene) {
    return scene->material_count ? scene->material_count : 1;
}

nook_material nook_material_at(const nook_scene *scene, size_t index) {
    return scene->material_count ? scene->materials[index] : (nook_material){.roughness = 1};
}

size_t nook_material_of(const nook_scene *scene, const nook_triangles *part) {
    return scene->material_count ? part->material : 0;
}

size_t nook_node_count(const nook_scene *scene) {
    return scene->node_count ? scene->node_count : scene->mesh_count;
}

nook_node nook_node_at(const nook_scene *scene, size_t index) {
    if (scene->node_count) return scene->nodes[index];
    return (nook_node){NULL, -1, (int32_t)index, {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
}

void nook_material_name(const nook_scene *scene, size_t index, char name[NOOK_NAME_SIZE]) {
    const nook_material material = nook_material_at(scene, index);
    const char *kind = material.transparency > 0 ? (material.cloud ? "cloud" : "glass")
                       : material.emission > 0   ? "lamp"
                       : material.metalness > 0  ? "metal"
                                                 : "plain";
    snprintf(name, NOOK_NAME_SIZE, "%s%zu", kind, index);
}

void nook_material_glow(const nook_material *material, float glow[3]) {
    for (int i = 0; i < 3; i++)
        glow[i] = fminf(srgb_to_linear((float)material->color[i] / 255) * material->emission, 1);
}

// Viewers cull back faces, and OBJ cannot ask them not to. So the tops of a translucent part are
// written again, facing down. Returns their number, and their indices unless that is NULL.
static size_t turn_tops_over(const nook_scene *scene, const nook_triangles *part,
                             uint32_t *indices) {
    if (part->layer != NOOK_LAYER_TRANSLUCENT || scene->no_undersides) return 0;
    size_t count = 0;
    for (size_t i = 0; i < part->triangle_count; i++) {
        const uint32_t *top = part->indices + 3 * i;
        const float *a = part->positions + (size_t)3 * top[0],
                    *b = part->positions + (size_t)3 * top[1],
                    *c = part->positions + (size_t)3 * top[2];
        if ((b[2] - a[2]) * (c[0] - a[0]) <= (b[0] - a[0]) * (c[2] - a[2])) continue;
        for (size_t k = 0; indices && k < 3; k++) indices[3 * count + k] = top[2 - k];
        count++;
    }
    return count;
}

// Its indices and normals are put at `*memory`, which moves past them.
static nook_triangles underside_of(const nook_scene *scene, nook_triangles part, void **memory) {
    uint32_t *indices = *memory;
    part.triangle_count = turn_tops_over(scene, &part, indices);
    part.indices = indices;
    float *normals = (float *)(indices + 3 * part.triangle_count);
    *memory = normals + 3 * part.vertex_count;
    for (size_t i = 0; part.normals && i < 3 * part.vertex_count; i++)
        normals[i] = 0 - part.normals[i];
    if (part.normals) part.normals = normals;
    return part;
}

nook_triangles *nook_sort_parts(const nook_scene *scene, const nook_triangle_mesh *mesh,
                                size_t *count) {
    const size_t materials = nook_material_count(scene);
    size_t *starts = calloc(materials + 1, sizeof *starts);
    if (!starts) return NULL;
    const nook_triangles *parts = mesh->parts;
    size_t underside_size = 0;
    for (size_t i = 0; i < mesh->part_count; i++) {
        const size_t tops = turn_tops_over(scene, &parts[i], NULL);
        starts[nook_material_of(scene, &parts[i]) + 1] += tops ? 2 : 1;
        if (tops)
            underside_size += sizeof(uint32_t[3]) * tops + sizeof(float[3]) * parts[i].vertex_count;
    }
    for (size_t i = 1; i <= materials; i++) starts[i] += starts[i - 1];
    *count = starts[materials];
    nook_triangles *sorted = malloc((*count + 1) * sizeof *sorted + underside_size);
    void *memory = sorted ? sorted + *count : NULL;
    for (size_t i = 0; sorted && i < mesh->part_count; i++) {
        size_t *next = &starts[nook_material_of(scene, &parts[i])];
        sorted[(*next)++] = parts[i];
        if (turn_tops_over(scene, &parts[i], NULL))
            sorted[(*next)++] = underside_of(scene, parts[i], &memory);
    }
    free(starts);
    return sorted;
}
