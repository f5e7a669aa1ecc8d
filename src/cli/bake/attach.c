// Puts baked shade into a model's document. Meshes and materials are edited as copies, since other
// places may use them. A copy takes its original's place if none does.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../report.h"
#include "command.h"

#define COLOR_TOLERANCE 0.01 // Copies of a mesh whose colours agree this well stay one mesh.

static bool read_all(const gltf_document *document, const cJSON *reference, size_t count,
                     size_t width, double **values) {
    *values = nook_new(count, width * sizeof **values);
    return nook_accessor_read(document, reference, count, width, *values);
}

// Sets `object`'s array of that name: to the one in `twin` if that holds the same, else a new one.
static void set_array(gltf_document *document, cJSON *object, const char *name, gltf_format format,
                      const double *values, const cJSON *twin, double tolerance) {
    const cJSON *other = cJSON_GetObjectItemCaseSensitive(twin, name);
    double *others = NULL;
    bool same = nook_accessor_format(document, other).count == format.count &&
                read_all(document, other, format.count, format.width, &others);
    for (size_t i = 0; same && i < format.count * format.width; i++)
        same = fabs(values[i] - others[i]) <= tolerance;
    free(others);
    json_set_number(object, name,
                    same ? other->valueint : nook_accessor_add(document, name, format, values));
}

// Scales each vertex's direction, or its weights, to 1 if any is off. One that has no length gets
// that of `fallbacks`, or (1, 0, 0).
static bool normalize(gltf_document *document, const model_part *part, const char *name,
                      size_t width, const point3 *fallbacks) {
    cJSON *attributes = nook_json_get(part->primitive, "attributes");
    const cJSON *reference = nook_json_get(attributes, name);
    if (!reference) return true;
    const bool are_weights = *name == 'W';
    // Within these Khronos's validator is content. That of weights is for each that is not 0.
    const double tolerance = are_weights                                            ? 2e-7
                             : nook_accessor_format(document, reference).normalized ? 6.74e-3
                                                                                    : 5e-4;
    double *values;
    const bool done = read_all(document, reference, part->vertex_count, width, &values);
    bool is_off = false;
    for (size_t i = 0; i < part->vertex_count; i++) {
        double *v = values + i * width;
        const double size =
            are_weights ? v[0] + v[1] + v[2] + v[3] : point_length((point3){v[0], v[1], v[2]});
        const int terms = are_weights ? (v[0] > 0) + (v[1] > 0) + (v[2] > 0) + (v[3] > 0) : 1;
        is_off =
            is_off || !(fabs(size - 1) <= terms * tolerance) || (*name == 'T' && fabs(v[3]) != 1);
        const point3 other = point_unit(fallbacks ? fallbacks[i] : (point3){0}, (point3){1, 0, 0});
        for (size_t j = 0; j < width; j++)
            v[j] = j == 3 && !are_weights       ? copysign(1, v[j])
                   : size > 0 && isfinite(size) ? v[j] / size
                                                : (double[]){other.x, other.y, other.z, 0}[j];
    }
    if (done && is_off)
        set_array(document, attributes, name,
                  (gltf_format){part->vertex_count, width, GLTF_FLOAT, false}, values, NULL, 0);
    free(values);
    return done;
}

// glTF wants these to be exactly 1, which imports and lossy compression do not give.
static bool mend_part(bake_model *model, const model_part *part) {
    gltf_document *document = &model->document;
    double *positions;
    point3 *normals = nook_new(part->vertex_count, sizeof *normals);
    bool done = read_all(document, nook_json_get(part->primitive, "attributes/POSITION"),
                         part->vertex_count, 3, &positions);
    for (size_t t = part->first_triangle; t < part->first_triangle + part->triangle_count; t++) {
        const uint32_t *three = model->indices + 3 * t;
        point3 corners[3];
        for (int i = 0; i < 3; i++)
            memcpy(&corners[i], positions + 3 * (three[i] - part->first_vertex), sizeof *corners);
        const point3 normal = point_scale(face_normal(corners), part->mirrored ? -1 : 1);
        for (int i = 0; i < 3; i++)
            normals[three[i] - part->first_vertex] =
                point_add(normals[three[i] - part->first_vertex], normal);
    }
    done = done && normalize(document, part, "NORMAL", 3, normals) &&
           normalize(document, part, "TANGENT", 4, NULL) &&
           (nook_primitive_attribute(part->primitive, "WEIGHTS", 1) ||
            normalize(document, part, "WEIGHTS_0", 4, NULL));
    free(positions);
    free(normals);
    return done;
}

bool nook_mend_attributes(bake_model *model) {
    for (size_t i = 0; i < model->part_count; i++)
        if (model->parts[i].first_copy == i && !mend_part(model, &model->parts[i])) return false;
    return true;
}

// Adds a copy of a part's primitive to those that replace it. `*twin` is what its first copy got.
static cJSON *copy_primitive(bake_run *run, const model_part *part, const cJSON **twin) {
    cJSON **copies = &run->primitives[part - run->model.parts],
          *copy = cJSON_Duplicate(part->primitive, true);
    *twin = cJSON_GetArrayItem(run->primitives[part->first_copy], 0);
    if (!*copies) *copies = cJSON_CreateArray();
    cJSON_AddItemToArray(*copies, copy);
    return copy;
}

bool nook_attach_colors(bake_run *run, const float *values) {
    gltf_document *document = &run->model.document;
    bool done = true;
    for (const model_part *part = run->model.parts;
         done && part < run->model.parts + run->model.part_count; part++) {
        if (!part->chosen) continue;
        const gltf_format format = {part->vertex_count, 4, GLTF_U16, true};
        double *colors = nook_new(4 * format.count, sizeof *colors);
        for (size_t i = 0; i < 4 * format.count; i++) colors[i] = 1;
        done = nook_accessor_read(document, nook_primitive_attribute(part->primitive, "COLOR", 0),
                                  format.count, 4, colors);
        for (size_t i = 0; i < 4 * format.count; i++)
            colors[i] =
                greater(colors[i], 0) * (i % 4 < 3 ? values[part->first_vertex + i / 4] : 1);
        const cJSON *twin, *primitive = copy_primitive(run, part, &twin);
        set_array(document, nook_json_get(primitive, "attributes"), "COLOR_0", format, colors,
                  nook_json_get(twin, "attributes"), COLOR_TOLERANCE);
        free(colors);
    }
    return done;
}

// Replaces each array of a primitive's attributes, or of a morph target, by its vertices at `old`.
static bool gather_arrays(gltf_document *document, const model_part *part, const uint32_t *old,
                          size_t count, cJSON *arrays, const cJSON *originals, const cJSON *twin) {
    bool done = true;
    const cJSON *original;
    cJSON_ArrayForEach(original, originals) {
        if (!original->string) continue;
        gltf_format format = nook_accessor_format(document, original);
        const size_t width = format.width;
        double *from = NULL, *to = nook_new(count, width * sizeof *to);
        done = done && read_all(document, original, part->vertex_count, width, &from);
        for (size_t i = 0; done && i < count; i++)
            memcpy(to + i * width, from + (old[i] - part->first_vertex) * width,
                   width * sizeof *to);
        format.count = count;
        if (done) set_array(document, arrays, original->string, format, to, twin, 0);
        free(from);
        free(to);
    }
    return done;
}

// `corners` count from `first`.
static void set_triangles(gltf_document *document, const model_part *part, const uint32_t *corners,
                          size_t triangles, size_t first, cJSON *primitive, const cJSON *twin) {
    gltf_format format = {3 * triangles, 1, GLTF_U16, false};
    double *indices = nook_new(format.count, sizeof *indices);
    for (size_t i = 0; i < format.count; i++) {
        indices[i] = (double)(corners[part->mirrored ? i - i % 3 + (3 - i % 3) % 3 : i] - first);
        if (indices[i] >= UINT16_MAX) format.component = GLTF_U32;
    }
    set_array(document, primitive, "indices", format, indices, twin, 0);
    nook_json_set(primitive, "mode", NULL);
    free(indices);
}

// Cuts a primitive along the new seams, and gives it the new UVs as `set`. The unwrapper numbers
// vertices by first use, so those of one part's triangles are in a row.
static bool take_new_uvs(gltf_document *document, const model_part *part,
                         const nook_unwrapped *unwrapped, triangle_range range, int set,
                         cJSON *primitive, const cJSON *twin) {
    const uint32_t *corners = unwrapped->mesh.indices + 3 * range.first;
    const size_t first = corners[0];
    size_t count = 0;
    for (size_t i = 0; i < 3 * range.count; i++)
        if (corners[i] - first >= count) count = corners[i] - first + 1;
    const uint32_t *old = unwrapped->old_vertices + first;
    cJSON *attributes = nook_json_get(primitive, "attributes"), *target;
    bool done = gather_arrays(document, part, old, count, attributes,
                              nook_json_get(part->primitive, "attributes"),
                              nook_json_get(twin, "attributes"));
    int number = 0;
    cJSON_ArrayForEach(target, nook_json_get(primitive, "targets")) {
        done = done &&
               gather_arrays(document, part, old, count, target,
                             cJSON_GetArrayItem(nook_json_get(part->primitive, "targets"), number),
                             cJSON_GetArrayItem(nook_json_get(twin, "targets"), number));
        number++;
    }
    double *uvs = nook_new(2 * count, sizeof *uvs);
    for (size_t i = 0; i < 2 * count; i++) uvs[i] = unwrapped->mesh.uvs[2 * first + i];
    char name[32];
    snprintf(name, sizeof name, "TEXCOORD_%d", set);
    set_array(document, attributes, name, (gltf_format){count, 2, GLTF_FLOAT, false}, uvs, NULL, 0);
    free(uvs);
    set_triangles(document, part, corners, range.count, first, primitive, twin);
    return done;
}

// A map whose UVs stay within it is clamped, or the filter would blend its opposite edges.
static int add_texture(bake_run *run, const baked_map *map, const void *png, size_t size) {
    gltf_document *document = &run->model.document;
    cJSON *image = cJSON_CreateObject(), *sampler = cJSON_CreateObject(),
          *texture = cJSON_CreateObject();
    cJSON_AddStringToObject(image, "name", "occlusion");
    nook_image_store(document, image, png, size);
    for (int axis = 0; axis < 2; axis++) {
        bool inside = true;
        for (size_t i = 0; i < 3 * map->range.count && !map->unwraps; i++)
            inside = inside &&
                     fabs(run->model.vertices[run->indices[3 * map->range.first + i]].uv[axis] -
                          0.5) < 0.5001;
        json_set_number(sampler, axis ? "wrapT" : "wrapS", inside ? GLTF_CLAMP : GLTF_REPEAT);
    }
    json_set_number(texture, "source", nook_document_add(document, GLTF_IMAGES, image, -1));
    json_set_number(texture, "sampler", nook_document_add(document, GLTF_SAMPLERS, sampler, -1));
    return nook_document_add(document, GLTF_TEXTURES, texture, -1);
}

// Points the "material" of a primitive, or of one of its variants, to a copy that has the map.
// `copies` has the latest copy of each material, from 1, after that for primitives with none.
static void give_material(gltf_document *document, cJSON *user, const cJSON *occlusion,
                          int *copies) {
    const gltf_entry *entries = document->index[GLTF_MATERIALS].items;
    int original = document_number(document, GLTF_MATERIALS, nook_json_get(user, "material"));
    if (original >= 0 && entries[original].is_new) original = -1; // The file had no such material.
    int *copy = &copies[original + 1];
    if (!cJSON_Compare(
            occlusion,
            nook_json_get(document_item(document, GLTF_MATERIALS, *copy - 1), "occlusionTexture"),
            true)) {
        cJSON *material =
            original < 0 ? cJSON_CreateObject()
                         : cJSON_Duplicate(document_item(document, GLTF_MATERIALS, original), true);
        nook_json_set(material, "occlusionTexture", cJSON_Duplicate(occlusion, true));
        *copy = 1 + nook_document_add(document, GLTF_MATERIALS, material, original);
        if (nook_json_get(material, "extensions/KHR_materials_unlit"))
            nook_cli_fail(
                document->path,
                "warning: material %d is unlit, so viewers ignore its map; --vertices shades it",
                original);
    }
    json_set_number(user, "material", *copy - 1);
}

bool nook_attach_map(bake_run *run, const baked_map *map, const nook_unwrapped *unwrapped,
                     const void *png, size_t size) {
    gltf_document *document = &run->model.document;
    const int texture = add_texture(run, map, png, size);
    int *copies = nook_new(document->index[GLTF_MATERIALS].count + 1, sizeof *copies);
    bool done = true;
    FOR_EACH_PART(piece, run, map->range) {
        const model_part *part = part_at(run, piece.first);
        const cJSON *twin;
        cJSON *primitive = copy_primitive(run, part, &twin), *occlusion = cJSON_CreateObject(),
              *variant;
        uv_source uvs = map->unwraps ? (uv_source){0} : nook_map_uvs(run, map, part);
        while (map->unwraps && nook_primitive_attribute(primitive, "TEXCOORD", uvs.set)) uvs.set++;
        if (map->unwraps)
            done =
                done && take_new_uvs(document, part, unwrapped,
                                     (triangle_range){piece.first - map->range.first, piece.count},
                                     uvs.set, primitive, twin);
        else if (piece.count < part->triangle_count)
            set_triangles(document, part, run->indices + 3 * piece.first, piece.count,
                          part->first_vertex, primitive, twin);
        json_set_number(occlusion, "index", texture);
        json_set_number(occlusion, "texCoord", uvs.set);
        if (uvs.transform)
            nook_json_set(cJSON_AddObjectToObject(occlusion, "extensions"), "KHR_texture_transform",
                          cJSON_Duplicate(uvs.transform, true));
        give_material(document, primitive, occlusion, copies);
        cJSON_ArrayForEach(variant,
                           nook_json_get(primitive, "extensions/KHR_materials_variants/mappings")) {
            give_material(document, variant, occlusion, copies);
        }
        cJSON_Delete(occlusion);
    }
    free(copies);
    return done;
}

// Builds the mesh of the instance that starts at `*part`, and moves past it. It is the one in
// `first_copies` if that is the same.
static int add_mesh(bake_run *run, const model_part **part, int *first_copies) {
    gltf_document *document = &run->model.document;
    const model_part *start = *part, *end = run->model.parts + run->model.part_count;
    const cJSON *original = document_item(document, GLTF_MESHES, start->mesh), *primitive, *copy;
    cJSON *mesh = cJSON_Duplicate(original, true),
          *primitives = nook_json_set(mesh, "primitives", cJSON_CreateArray());
    cJSON_ArrayForEach(primitive, nook_json_get(original, "primitives")) {
        const cJSON *copies = *part < end && (*part)->primitive == primitive
                                  ? run->primitives[(*part)++ - run->model.parts]
                                  : NULL;
        if (!copies) cJSON_AddItemToArray(primitives, cJSON_Duplicate(primitive, true));
        cJSON_ArrayForEach(copy, copies)
            cJSON_AddItemToArray(primitives, cJSON_Duplicate(copy, true));
    }
    int *first = &first_copies[start->mesh];
    if (!start->chosen ||
        cJSON_Compare(mesh, document_item(document, GLTF_MESHES, *first - 1), true)) {
        cJSON_Delete(mesh);
        return start->chosen ? *first - 1 : start->mesh;
    }
    const int number = nook_document_add(document, GLTF_MESHES, mesh, start->mesh);
    if (!*first) *first = number + 1;
    return number;
}

// GPU instances share one mesh, so those that differ become the node's children.
static bool expand_instances(gltf_document *document, cJSON *node, const int *meshes,
                             size_t count) {
    static const char *const keys[3][2] = {
        {"TRANSLATION", "translation"}, {"ROTATION", "rotation"}, {"SCALE", "scale"}};
    cJSON *extensions = nook_json_get(node, "extensions"),
          *children = nook_json_get(node, "children");
    if (!children) children = cJSON_AddArrayToObject(node, "children");
    const int first = (int)document->index[GLTF_NODES].count;
    for (size_t i = 0; i < count; i++) {
        cJSON *child = cJSON_CreateObject();
        json_set_number(child, "mesh", meshes[i]);
        nook_json_set(child, "weights", cJSON_Duplicate(nook_json_get(node, "weights"), true));
        nook_json_set(child, "skin", cJSON_Duplicate(nook_json_get(node, "skin"), true));
        cJSON_AddItemToArray(
            children, cJSON_CreateNumber(nook_document_add(document, GLTF_NODES, child, -1)));
    }
    bool done = true;
    for (int key = 0; key < 3 && done; key++) {
        const cJSON *reference =
            nook_json_get(nook_json_get(extensions, GLTF_INSTANCING "/attributes"), keys[key][0]);
        double *rows;
        done = read_all(document, reference, count, 4, &rows);
        for (size_t i = 0; i < count && reference; i++) {
            double *v = rows + 4 * i;
            const double length = key == 1 ? hypot(hypot(v[0], v[1]), hypot(v[2], v[3])) : 1;
            for (int j = 0; j < 4; j++) v[j] = length > 0 ? v[j] / length : j == 3;
            nook_json_set(document_item(document, GLTF_NODES, first + (int)i), keys[key][1],
                          cJSON_CreateDoubleArray(v, key == 1 ? 4 : 3));
        }
        free(rows);
    }
    nook_json_set(extensions, GLTF_INSTANCING, NULL);
    if (!extensions->child) nook_json_set(node, "extensions", NULL);
    for (int i = 0; i < 3; i++)
        nook_json_set(node, (const char *[]){"mesh", "weights", "skin"}[i], NULL);
    return done;
}

bool nook_attach_meshes(bake_run *run) {
    gltf_document *document = &run->model.document;
    int *first_copies = nook_new(document->index[GLTF_MESHES].count, sizeof(int)),
        *meshes = nook_new(run->model.part_count, sizeof(int));
    bool done = true, keeps_instances = false;
    for (const model_part *part = run->model.parts, *end = part + run->model.part_count;
         done && part < end;) {
        cJSON *node = part->node;
        size_t count = 0;
        bool differ = false;
        for (; part < end && part->node == node; count++) {
            meshes[count] = add_mesh(run, &part, first_copies);
            differ = differ || meshes[count] != meshes[0];
        }
        json_set_number(node, "mesh", meshes[0]);
        done = !differ || expand_instances(document, node, meshes, count);
    }
    const cJSON *node;
    cJSON_ArrayForEach(node, nook_json_get(document->json, "nodes")) {
        keeps_instances = keeps_instances || nook_json_get(node, "extensions/" GLTF_INSTANCING);
    }
    if (!keeps_instances) nook_document_drop_extension(document, GLTF_INSTANCING);
    free(first_copies);
    free(meshes);
    return done;
}
