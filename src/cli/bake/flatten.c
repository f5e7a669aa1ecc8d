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
    bool reached, chosen;
} node_place;

typedef struct flattening {
    bake_model *model;
    const gltf_document *document;
    const char *object;
    node_place *places;  // For each node.
    nook_list order;     // The numbers of the scene's nodes, depth first.
    size_t *first_parts; // For each mesh, plus 1.
} flattening;

static const char *name_node(const cJSON *node, int number, char name[NOOK_MODEL_NAME_SIZE]) {
    const char *own = json_text(node, "name", "");
    snprintf(name, NOOK_MODEL_NAME_SIZE, "nodes[%d]", number);
    if (*own) copy_printable(name, NOOK_MODEL_NAME_SIZE, own);
    return *own ? own : name;
}

static bool place_nodes(flattening *job, const cJSON *references, const node_place *parent,
                        int depth) {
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
        const cJSON *node = document_item(job->document, GLTF_NODES, number);
        double m[16] = {0}, t[3] = {0}, q[4] = {0}, s[3] = {1, 1, 1};
        nook_json_numbers(node, "matrix", m, 16);
        nook_json_numbers(node, "translation", t, 3);
        nook_json_numbers(node, "rotation", q, 4);
        nook_json_numbers(node, "scale", s, 3);
        char name[NOOK_MODEL_NAME_SIZE];
        *place = (node_place){
            nook_json_get(node, "matrix") ? after_matrix(&parent->world, m)
                                          : after_trs(&parent->world, t, q, s),
            true, parent->chosen || !strcmp(name_node(node, number, name), job->object)};
        *(int *)nook_grow(&job->order, 1, sizeof number) = number;
        if (!place_nodes(job, nook_json_get(node, "children"), place, depth + 1)) return false;
    }
    return true;
}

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

// Gives a part its counts. Points and lines cast no shade, so they have no triangles.
static void measure(const gltf_document *document, model_part *part) {
    const cJSON *indices = nook_json_get(part->primitive, "indices"),
                *positions = nook_json_get(part->primitive, "attributes/POSITION");
    const size_t corners = nook_accessor_format(document, indices ? indices : positions).count;
    const double mode = json_number(part->primitive, "mode", GLTF_TRIANGLES);
    if (!positions || mode < GLTF_TRIANGLES || corners == 1 || corners == 2) return;
    // A missing accessor counts as a triangle, so that reading it names the fault.
    part->triangle_count = !corners ? 1 : mode == GLTF_TRIANGLES ? corners / 3 : corners - 2;
    part->vertex_count = nook_accessor_format(document, positions).count;
}

static size_t count_instances(const gltf_document *document, const cJSON *node) {
    const cJSON *attributes = nook_json_get(node, "extensions/" GLTF_INSTANCING "/attributes");
    const size_t count =
        nook_accessor_format(document, attributes ? attributes->child : NULL).count;
    return count ? count : 1;
}

static bool add_parts(flattening *job, int number) {
    bake_model *model = job->model;
    const gltf_document *document = job->document;
    cJSON *node = document_item(document, GLTF_NODES, number), *primitive;
    const int mesh = document_number(document, GLTF_MESHES, nook_json_get(node, "mesh"));
    if (mesh < 0)
        return !nook_json_get(node, "mesh") ||
               nook_cli_fail(document->path, "the mesh of node %d is missing", number);
    const cJSON *instances = nook_json_get(node, "extensions/" GLTF_INSTANCING "/attributes");
    const size_t count = count_instances(document, node);
    double *t = new_rows(count, 0), *q = new_rows(count, 0), *s = new_rows(count, 1);
    bool done =
        nook_accessor_read(document, nook_json_get(instances, "TRANSLATION"), count, 4, t) &&
        nook_accessor_read(document, nook_json_get(instances, "ROTATION"), count, 4, q) &&
        nook_accessor_read(document, nook_json_get(instances, "SCALE"), count, 4, s);
    if (!job->first_parts[mesh]) job->first_parts[mesh] = model->part_count + 1;
    for (size_t i = 0; done && i < count; i++) {
        const transform place =
            after_trs(&job->places[number].world, t + 4 * i, q + 4 * i, s + 4 * i);
        if (!model->part_count) model->origin = place.origin;
        size_t first_copy = job->first_parts[mesh] - 1;
        cJSON_ArrayForEach(
            primitive, nook_json_get(document_item(document, GLTF_MESHES, mesh), "primitives")) {
            model_part part = {"",
                               node,
                               primitive,
                               document_follow(document, GLTF_MATERIALS, primitive, "material"),
                               mesh,
                               .chosen = job->places[number].chosen,
                               .mirrored = mirrors(&place),
                               .first_vertex = model->vertex_count,
                               .first_triangle = model->triangle_count};
            measure(document, &part);
            if (!done || !part.triangle_count) continue;
            name_node(node, number, part.object);
            part.first_copy = first_copy++;
            model->parts[model->part_count++] = part;
            model->vertex_count += part.vertex_count;
            model->triangle_count += part.triangle_count;
            done = read_vertices(job, &part, &place) && read_triangles(job, &part);
        }
    }
    free(t), free(q), free(s);
    return done;
}

bool nook_model_fits(const char *path, double triangles, double vertices) {
    return (triangles <= NOOK_BAKE_MAX_TRIANGLES && vertices <= MAX_VERTICES) ||
           nook_cli_fail(path, "it is past the limit of %d triangles or %d vertices",
                         NOOK_BAKE_MAX_TRIANGLES, MAX_VERTICES);
}

// A small file may ask for much, so all is counted from the JSON before any of it is read.
static bool allocate_arrays(const flattening *job) {
    const gltf_document *document = job->document;
    double parts = 0, objects = 0, triangles = 0, vertices = 0;
    for (size_t i = 0; i < job->order.count && objects <= MAX_OBJECTS; i++) {
        const cJSON *node = document_item(document, GLTF_NODES, ((int *)job->order.items)[i]);
        const double copies = (double)count_instances(document, node),
                     joints = cJSON_GetArraySize(nook_json_get(
                         document_follow(document, GLTF_SKINS, node, "skin"), "joints"));
        objects += copies;
        cJSON *primitive;
        cJSON_ArrayForEach(
            primitive,
            nook_json_get(document_follow(document, GLTF_MESHES, node, "mesh"), "primitives")) {
            model_part part = {.primitive = primitive};
            measure(document, &part);
            parts += copies;
            objects +=
                copies * (1 + joints + cJSON_GetArraySize(nook_json_get(primitive, "targets")));
            triangles += copies * (double)part.triangle_count;
            vertices += copies * (double)part.vertex_count;
        }
    }
    if (objects > MAX_OBJECTS)
        return nook_cli_fail(
            document->path, "it is past the limit of %d nodes, primitives, morph targets and bones",
            MAX_OBJECTS);
    if (!nook_model_fits(document->path, triangles, vertices)) return false;
    job->model->parts = nook_new((size_t)parts, sizeof(model_part));
    job->model->vertices = nook_new((size_t)vertices, sizeof(model_vertex));
    job->model->indices = nook_new((size_t)triangles, sizeof(uint32_t[3]));
    return true;
}

bool nook_model_flatten(bake_model *model, const char *object) {
    const gltf_document *document = &model->document;
    flattening job = {model, document, object,
                      nook_new(document->index[GLTF_NODES].count, sizeof(node_place)),
                      .first_parts = nook_new(document->index[GLTF_MESHES].count, sizeof(size_t))};
    const cJSON *scene = document_follow(document, GLTF_SCENES, document->json, "scene");
    if (!scene) scene = cJSON_GetArrayItem(nook_json_get(document->json, "scenes"), 0);
    bool done = place_nodes(&job, nook_json_get(scene, "nodes"),
                            &(node_place){identity, true, !object}, 1) &&
                allocate_arrays(&job);
    for (size_t i = 0; done && i < job.order.count; i++)
        done = add_parts(&job, ((int *)job.order.items)[i]);
    free(job.places), free(job.first_parts);
    nook_drop(&job.order);
    return done && (model->part_count || nook_cli_fail(document->path, "it has no triangles"));
}
