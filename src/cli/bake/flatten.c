// Places the primitives of a document's scene, each as its morph weights, instances, nodes and
// joints have it at rest.
#include <nook/bake.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../report.h"
#include "base/text.h"
#include "model.h"

enum { MAX_DEPTH = 1024, MAX_OBJECTS = 1 << 21, MAX_VERTICES = 3 * NOOK_BAKE_MAX_TRIANGLES };
enum { GLTF_TRIANGLES = 4, GLTF_STRIP, GLTF_FAN }; // The modes before them are points and lines.

// By columns: where the three axes go, and then the origin.
typedef union transform {
    struct {
        point3 x, y, z, origin;
    };
    point3 columns[4];
} transform;

static const transform identity = {.x.x = 1, .y.y = 1, .z.z = 1};

static point3 turn(const transform *by, point3 a) {
    return point_add(point_add(point_scale(by->x, a.x), point_scale(by->y, a.y)),
                     point_scale(by->z, a.z));
}

static point3 move(const transform *by, point3 a) { return point_add(turn(by, a), by->origin); }
static point3 point_at(const double *a) { return (point3){a[0], a[1], a[2]}; }
static bool mirrors(const transform *by) { return point_dot(by->x, point_cross(by->y, by->z)) < 0; }

// By the inverse transpose, up to a length.
static point3 turn_normal(const transform *by, point3 normal) {
    transform cofactors;
    for (int i = 0; i < 3; i++)
        cofactors.columns[i] = point_cross(by->columns[(i + 1) % 3], by->columns[(i + 2) % 3]);
    return point_scale(turn(&cofactors, normal), mirrors(by) ? -1 : 1);
}

static transform after_matrix(const transform *outer, const double m[16]) {
    transform result;
    for (size_t i = 0; i < 4; i++)
        result.columns[i] = (i < 3 ? turn : move)(outer, point_at(m + 4 * i));
    return result;
}

// A translation, a quaternion and a scale. A quaternion of all zeros does not turn.
static transform after_trs(const transform *outer, const double *t, const double *q,
                           const double *s) {
    point3 axes[3] = {{s[0], 0, 0}, {0, s[1], 0}, {0, 0, s[2]}};
    const point3 v = point_at(q);
    const double factor = 2 / greater(point_dot(v, v) + q[3] * q[3], DBL_MIN);
    for (int i = 0; i < 3; i++) {
        const point3 across = point_scale(point_cross(v, axes[i]), factor);
        axes[i] =
            turn(outer,
                 point_add(axes[i], point_add(point_scale(across, q[3]), point_cross(v, across))));
    }
    return (transform){{axes[0], axes[1], axes[2], move(outer, point_at(t))}};
}

typedef struct node_place {
    transform world;
    bool reached;
} node_place;

typedef struct flattening {
    bake_model *model;
    const gltf_document *document;
    const char *object;
    node_place *places; // For each node.

    size_t *first_parts; // For each mesh, plus 1.
    nook_list parts, part_places;
    size_t objects;
} flattening;

const cJSON *nook_primitive_attribute(const cJSON *primitive, const char *name, int set) {
    char path[64];
    snprintf(path, sizeof path, "attributes/%s_%d", name, set);
    return nook_json_get(primitive, path);
}

static double *new_rows(size_t count, double value) {
    double *rows = nook_new(count, sizeof(double[4]));
    for (size_t i = 0; i < 4 * count; i++) rows[i] = value;
    return rows;
}

// Reads an attribute into rows of four, and adds its morph targets by their default weights.
static bool read_morphed(const gltf_document *document, const model_part *part,
                         const cJSON *attribute, double *rows) {
    const size_t count = part->vertex_count;
    const cJSON *weights = nook_json_get(part->node, "weights"), *target;
    if (!weights)
        weights = nook_json_get(document_item(document, GLTF_MESHES, part->mesh), "weights");
    const cJSON *weight = weights && attribute ? weights->child : NULL;
    bool done = nook_accessor_read(document, attribute, count, 4, rows);
    cJSON_ArrayForEach(target, nook_json_get(part->primitive, "targets")) {
        if (done && weight && weight->valuedouble != 0) {
            double *deltas = new_rows(count, 0);
            done = nook_accessor_read(document, nook_json_get(target, attribute->string), count, 4,
                                      deltas);
            for (size_t i = 0; i < 4 * count; i++) rows[i] += weight->valuedouble * deltas[i];
            free(deltas);
        }
        weight = weight ? weight->next : NULL;
    }
    return done;
}

bool nook_part_read_uvs(bake_model *model, const model_part *part, uv_source source,
                        bool for_color) {
    double *rows = new_rows(part->vertex_count, 0), offset[2] = {0}, scale[2] = {1, 1};
    const bool done =
        read_morphed(&model->document, part,
                     nook_primitive_attribute(part->primitive, "TEXCOORD", source.set), rows);
    nook_json_numbers(source.transform, "offset", offset, 2);
    nook_json_numbers(source.transform, "scale", scale, 2);
    // Counter-clockwise in an image, whose v runs down.
    const double angle = json_number(source.transform, "rotation", 0), c = cos(angle),
                 s = sin(angle);
    for (size_t i = 0; i < part->vertex_count; i++) {
        model_vertex *vertex = &model->vertices[part->first_vertex + i];
        float *uv = for_color ? vertex->color_uv : vertex->uv;
        const double u = rows[4 * i] * scale[0], v = rows[4 * i + 1] * scale[1];
        uv[0] = (float)(offset[0] + c * u + s * v);
        uv[1] = (float)(offset[1] - s * u + c * v);
    }
    free(rows);
    return done;
}

// Adds to each vertex's transform those of its joints, by their weights.
static bool blend_joints(const flattening *job, const model_part *part, const cJSON *skin,
                         transform *blends) {
    const gltf_document *document = job->document;
    const cJSON *references = nook_json_get(skin, "joints"), *reference;
    const size_t count = part->vertex_count, joint_count = (size_t)cJSON_GetArraySize(references);
    if (!joint_count) return nook_cli_fail(document->path, "a skin has no joints");
    double *binds = nook_new(joint_count, sizeof(double[16])), *slots = new_rows(count, 0),
           *weights = new_rows(count, 0);
    transform *joints = nook_new(joint_count, sizeof *joints), *joint = joints;
    for (size_t i = 0; i < 16 * joint_count; i++) binds[i] = i % 16 % 5 == 0;
    bool done = nook_accessor_read(document, nook_json_get(skin, "inverseBindMatrices"),
                                   joint_count, 16, binds);
    cJSON_ArrayForEach(reference, references) {
        const int node = document_number(document, GLTF_NODES, reference);
        if (node >= 0)
            *joint = after_matrix(&job->places[node].world, binds + 16 * (joint - joints));
        joint++;
    }
    for (int set = 0; done && nook_primitive_attribute(part->primitive, "WEIGHTS", set); set++) {
        done =
            nook_accessor_read(document, nook_primitive_attribute(part->primitive, "JOINTS", set),
                               count, 4, slots) &&
            nook_accessor_read(document, nook_primitive_attribute(part->primitive, "WEIGHTS", set),
                               count, 4, weights);
        for (size_t i = 0; done && i < 4 * count; i++) {
            if (!(slots[i] >= 0 && slots[i] < (double)joint_count)) continue;
            transform *sum = &blends[i / 4];
            for (int j = 0; j < 4; j++)
                sum->columns[j] = point_add(
                    sum->columns[j], point_scale(joints[(size_t)slots[i]].columns[j], weights[i]));
        }
    }
    free(binds), free(slots), free(weights), free(joints);
    return done;
}

// Joints take the place of the node's own transform, for a vertex that has any.
static bool read_vertices(const flattening *job, const model_part *part, const transform *place) {
    const gltf_document *document = job->document;
    const size_t count = part->vertex_count;
    const cJSON *skin = document_follow(document, GLTF_SKINS, part->node, "skin");
    double *positions = new_rows(count, 0), *normals = new_rows(count, 0),
           *colors = new_rows(count, 1);
    transform *blends = nook_new(skin ? count : 0, sizeof *blends);
    const bool done =
        read_morphed(document, part, nook_json_get(part->primitive, "attributes/POSITION"),
                     positions) &&
        read_morphed(document, part, nook_json_get(part->primitive, "attributes/NORMAL"),
                     normals) &&
        read_morphed(document, part, nook_primitive_attribute(part->primitive, "COLOR", 0),
                     colors) &&
        (!skin || blend_joints(job, part, skin, blends));
    for (size_t i = 0; done && i < count; i++) {
        model_vertex *vertex = &job->model->vertices[part->first_vertex + i];
        const transform *by = skin && point_length(blends[i].x) > 0 ? &blends[i] : place;
        point_store(vertex->position,
                    point_sub(move(by, point_at(positions + 4 * i)), job->model->origin));
        point_store(vertex->normal,
                    point_unit(turn_normal(by, point_at(normals + 4 * i)), (point3){0}));
        for (size_t c = 0; c < 4; c++) vertex->color[c] = (float)clamped(colors[4 * i + c], 0, 1);
    }
    free(positions), free(normals), free(colors), free(blends);
    return done;
}

static bool read_triangles(const flattening *job, const model_part *part) {
    const double mode = json_number(part->primitive, "mode", GLTF_TRIANGLES);
    const size_t count =
        mode == GLTF_TRIANGLES ? 3 * part->triangle_count : part->triangle_count + 2;
    double *indices = nook_new(count, sizeof *indices);
    for (size_t i = 0; i < count; i++) indices[i] = (double)i;
    bool done = nook_accessor_read(job->document, nook_json_get(part->primitive, "indices"), count,
                                   1, indices);
    for (size_t i = 0; done && i < 3 * part->triangle_count; i++) {
        const size_t t = i / 3, corner = part->mirrored ? (3 - i % 3) % 3 : i % 3;
        const double index = indices[mode == GLTF_TRIANGLES ? 3 * t + corner
                                     : mode == GLTF_STRIP ? t + (t % 2 ? (3 - corner) % 3 : corner)
                                     : corner < 2         ? t + 1 + corner
                                                          : 0];
        done = (index >= 0 && index < (double)part->vertex_count) ||
               nook_cli_fail(job->document->path, "object '%s': %s", part->object,
                             nook_status_string(NOOK_ERROR_INDEX_RANGE));
        if (done)
            job->model->indices[3 * part->first_triangle + i] =
                (uint32_t)part->first_vertex + (uint32_t)index;
    }
    free(indices);
    return done;
}

bool nook_model_fits(const char *path, double triangles, double vertices) {
    return (triangles <= NOOK_BAKE_MAX_TRIANGLES && vertices <= MAX_VERTICES) ||
           nook_cli_fail(path, "it is past the limit of %d triangles or %d vertices",
                         NOOK_BAKE_MAX_TRIANGLES, MAX_VERTICES);
}

static bool count_objects(flattening *job, size_t more) {
    return (job->objects += more) <= MAX_OBJECTS ||
           nook_cli_fail(job->document->path,
                         "it is past the limit of %d nodes, primitives, morph targets and bones",
                         MAX_OBJECTS);
}

// Gives a part its counts, and lists it. Points and lines cast no shade, and are left out.
static bool add_part(flattening *job, model_part part, const transform *place, size_t *first_copy) {
    bake_model *model = job->model;
    const gltf_document *document = job->document;
    const cJSON *indices = nook_json_get(part.primitive, "indices"),
                *positions = nook_json_get(part.primitive, "attributes/POSITION"),
                *joints = nook_json_get(document_follow(document, GLTF_SKINS, part.node, "skin"),
                                        "joints");
    const size_t corners = nook_accessor_format(document, indices ? indices : positions).count;
    const double mode = json_number(part.primitive, "mode", GLTF_TRIANGLES);
    const int extras =
        cJSON_GetArraySize(joints) + cJSON_GetArraySize(nook_json_get(part.primitive, "targets"));
    if (!count_objects(job, 1 + (size_t)extras)) return false;
    if (!positions || mode < GLTF_TRIANGLES || corners == 1 || corners == 2) return true;
    part.material = document_follow(document, GLTF_MATERIALS, part.primitive, "material");
    part.first_copy = (*first_copy)++;
    part.mirrored = mirrors(place);
    part.first_vertex = model->vertex_count;
    part.first_triangle = model->triangle_count;
    model->vertex_count += part.vertex_count = nook_accessor_format(document, positions).count;
    // A missing accessor counts as a triangle, so that reading it names the fault.
    model->triangle_count += part.triangle_count = !corners                 ? 1
                                                   : mode == GLTF_TRIANGLES ? corners / 3
                                                                            : corners - 2;
    *(model_part *)nook_grow(&job->parts, 1, sizeof part) = part;
    *(transform *)nook_grow(&job->part_places, 1, sizeof *place) = *place;
    return nook_model_fits(document->path, (double)model->triangle_count,
                           (double)model->vertex_count);
}

// `part` has what all of a node's parts share.
static bool add_instances(flattening *job, model_part part, const transform *world) {
    const gltf_document *document = job->document;
    part.mesh = document_number(document, GLTF_MESHES, nook_json_get(part.node, "mesh"));
    if (part.mesh < 0) return nook_cli_fail(document->path, "'%s' has a missing mesh", part.object);
    const cJSON *instances = nook_json_get(part.node, "extensions/" GLTF_INSTANCING "/attributes"),
                *mesh = document_item(document, GLTF_MESHES, part.mesh);
    const size_t count =
        instances && instances->child ? nook_accessor_format(document, instances->child).count : 1;
    if (!count_objects(job, count)) return false;
    double *t = new_rows(count, 0), *q = new_rows(count, 0), *s = new_rows(count, 1);
    bool done =
        nook_accessor_read(document, nook_json_get(instances, "TRANSLATION"), count, 4, t) &&
        nook_accessor_read(document, nook_json_get(instances, "ROTATION"), count, 4, q) &&
        nook_accessor_read(document, nook_json_get(instances, "SCALE"), count, 4, s);
    for (size_t i = 0; done && i < count; i++) {
        if (!job->first_parts[part.mesh]) job->first_parts[part.mesh] = job->parts.count + 1;
        const transform place = after_trs(world, t + 4 * i, q + 4 * i, s + 4 * i);
        size_t first_copy = job->first_parts[part.mesh] - 1;
        cJSON_ArrayForEach(part.primitive, nook_json_get(mesh, "primitives")) {
            done = done && add_part(job, part, &place, &first_copy);
        }
    }
    free(t), free(q), free(s);
    return done;
}

static bool add_nodes(flattening *job, const cJSON *references, const transform *parent,
                      bool chosen, int depth) {
    const char *path = job->document->path;
    const cJSON *reference;
    cJSON_ArrayForEach(reference, references) {
        const int number = document_number(job->document, GLTF_NODES, reference);
        if (number < 0) return nook_cli_fail(path, "node %d is missing", reference->valueint);
        node_place *place = &job->places[number];
        if (place->reached)
            return nook_cli_fail(path, "node %d has two parents, or is in a cycle", number);
        if (depth > MAX_DEPTH)
            return nook_cli_fail(path, "its nodes are past the limit of %d deep", MAX_DEPTH);
        model_part part = {.node = document_item(job->document, GLTF_NODES, number)};
        const char *name = json_text(part.node, "name", "");
        snprintf(part.object, sizeof part.object, "nodes[%d]", number);
        if (*name) copy_printable(part.object, sizeof part.object, name);
        part.chosen = chosen || !strcmp(*name ? name : part.object, job->object);
        double m[16] = {0}, t[3] = {0}, q[4] = {0}, s[3] = {1, 1, 1};
        nook_json_numbers(part.node, "matrix", m, 16);
        nook_json_numbers(part.node, "translation", t, 3);
        nook_json_numbers(part.node, "rotation", q, 4);
        nook_json_numbers(part.node, "scale", s, 3);
        *place =
            (node_place){m[15] != 0 ? after_matrix(parent, m) : after_trs(parent, t, q, s), true};
        if ((nook_json_get(part.node, "mesh") && !add_instances(job, part, &place->world)) ||
            !add_nodes(job, nook_json_get(part.node, "children"), &place->world, part.chosen,
                       depth + 1))
            return false;
    }
    return true;
}

// A small file may ask for much, so all its parts are counted before any vertex is read.
bool nook_model_flatten(bake_model *model, const char *object) {
    const gltf_document *document = &model->document;
    flattening job = {model, document, object,
                      nook_new(document->index[GLTF_NODES].count, sizeof(node_place)),
                      .first_parts = nook_new(document->index[GLTF_MESHES].count, sizeof(size_t))};
    const cJSON *scene = document_follow(document, GLTF_SCENES, document->json, "scene");
    if (!scene) scene = cJSON_GetArrayItem(nook_json_get(document->json, "scenes"), 0);
    bool done = add_nodes(&job, nook_json_get(scene, "nodes"), &identity, !object, 1);
    const transform *places = job.part_places.items;
    model->parts = job.parts.items;
    model->part_count = job.parts.count;
    model->vertices = nook_new(done ? model->vertex_count : 0, sizeof(model_vertex));
    model->indices = nook_new(done ? model->triangle_count : 0, sizeof(uint32_t[3]));
    if (places) model->origin = places->origin;
    for (size_t i = 0; done && i < model->part_count; i++)
        done = read_vertices(&job, &model->parts[i], &places[i]) &&
               read_triangles(&job, &model->parts[i]);
    free(job.places), free(job.first_parts);
    nook_free_list(&job.part_places);
    return done && (model->part_count || nook_cli_fail(document->path, "it has no triangles"));
}
