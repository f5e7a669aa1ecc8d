#include "flatten.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

// By columns: where the three axes go, and then the origin.
typedef struct transform {
    point3 x, y, z, origin;
} transform;

static const transform identity = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};

static point3 turn(const transform *by, point3 a) {
    return point_add(point_add(point_scale(by->x, a.x), point_scale(by->y, a.y)),
                     point_scale(by->z, a.z));
}

static point3 move(const transform *by, point3 a) { return point_add(turn(by, a), by->origin); }

static transform compose(const transform *outer, const struct aiMatrix4x4 *m) {
    return (transform){
        turn(outer, (point3){m->a1, m->b1, m->c1}), turn(outer, (point3){m->a2, m->b2, m->c2}),
        turn(outer, (point3){m->a3, m->b3, m->c3}), move(outer, (point3){m->a4, m->b4, m->c4})};
}

static bool mirrors(const transform *by) { return point_dot(by->x, point_cross(by->y, by->z)) < 0; }

// By the inverse transpose, up to a length.
static point3 turn_normal(const transform *by, point3 normal) {
    const transform cofactors = {
        point_cross(by->y, by->z), point_cross(by->z, by->x), point_cross(by->x, by->y), {0, 0, 0}};
    return point_scale(turn(&cofactors, normal), mirrors(by) ? -1 : 1);
}

static point3 point_of(struct aiVector3D a) { return (point3){a.x, a.y, a.z}; }

typedef struct flattening {
    const struct aiScene *scene;
    bake_model *model;
    transform *joints; // Where each of the document's nodes is; all zero if it is not in the scene.
    size_t joint_count;
} flattening;

// A node's name, without the number that a document's have. If it has none, that is `joint_count`.
static const char *split_name(const flattening *job, const char *name, size_t *number) {
    char *rest;
    *number = strtoul(name, &rest, 10);
    if (*number < job->joint_count && *rest == ':') return rest + 1;
    *number = job->joint_count;
    return name;
}

static void add_weighted(transform *sum, const transform *more, double weight) {
    *sum = (transform){point_add(sum->x, point_scale(more->x, weight)),
                       point_add(sum->y, point_scale(more->y, weight)),
                       point_add(sum->z, point_scale(more->z, weight)),
                       point_add(sum->origin, point_scale(more->origin, weight))};
}

// Each vertex's transform in the pose that the bones are saved in, to be freed; or NULL.
static transform *pose(const flattening *job, const struct aiMesh *mesh) {
    transform *places = calloc(mesh->mNumVertices, sizeof *places);
    for (unsigned i = 0; places && i < mesh->mNumBones; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        size_t number;
        split_name(job, bone->mName.data, &number);
        if (number == job->joint_count) continue;
        const transform joint = compose(&job->joints[number], &bone->mOffsetMatrix);
        for (const struct aiVertexWeight *weight = bone->mWeights;
             weight < bone->mWeights + bone->mNumWeights; weight++)
            if (weight->mVertexId < mesh->mNumVertices)
                add_weighted(&places[weight->mVertexId], &joint, weight->mWeight);
    }
    return places;
}

static void copy_vertex(const bake_model *model, const struct aiMesh *mesh, unsigned index,
                        const transform *place, model_vertex *vertex) {
    point_store(vertex->position,
                point_sub(move(place, point_of(mesh->mVertices[index])), model->origin));
    if (mesh->mNormals) {
        const point3 normal = turn_normal(place, point_of(mesh->mNormals[index]));
        point_store(vertex->normal, point_unit(normal, normal));
    }
    const struct aiVector3D *uvs = mesh->mTextureCoords[model->settings.uv_set];
    if (uvs) memcpy(vertex->uv, &uvs[index], sizeof vertex->uv);
}

static vertex_source source_of(const struct aiMesh *mesh, unsigned index) {
    int last = 0;
    while (last + 1 < AI_MAX_NUMBER_OF_COLOR_SETS && mesh->mColors[last + 1]) last++;
    const struct aiColor4D number = mesh->mColors[last][index];
    vertex_source source = {(uint32_t)lroundf(number.r * UINT16_MAX) +
                                (uint32_t)lroundf(number.g * UINT16_MAX) * NOOK_NUMBER_BASE,
                            {1, 1, 1, 1}};
    if (last > 0) memcpy(source.color, &mesh->mColors[0][index], sizeof source.color);
    return source;
}

static bool copy_mesh(const flattening *job, const transform *place, const model_part *part) {
    bake_model *model = job->model;
    const struct aiMesh *mesh = job->scene->mMeshes[part->source];
    transform *posed = mesh->mNumBones ? pose(job, mesh) : NULL;
    if (mesh->mNumBones && !posed) return false;
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        const bool has_bones = posed && point_length(posed[i].x) > 0;
        copy_vertex(model, mesh, i, has_bones ? &posed[i] : place,
                    &model->vertices[part->first_vertex + i]);
        if (model->sources)
            model->sources[part->first_vertex + i] = model->document.json && mesh->mColors[0]
                                                         ? source_of(mesh, i)
                                                         : (vertex_source){i, {1, 1, 1, 1}};
    }
    free(posed);

    const bool reversed = mirrors(place);
    uint32_t *next = model->indices + 3 * part->first_triangle;
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++)
        for (int i = 0; i < 3 && face->mNumIndices == 3; i++)
            *next++ = (uint32_t)part->first_vertex + face->mIndices[reversed ? 2 - i : i];
    return true;
}

// Points and lines cast no shade.
static size_t count_triangles(const struct aiMesh *mesh) {
    size_t count = 0;
    for (unsigned i = 0; i < mesh->mNumFaces; i++) count += mesh->mFaces[i].mNumIndices == 3;
    return count;
}

// Before the model has its arrays, this only counts.
static nook_status add_part(const flattening *job, const char *object, unsigned source,
                            const transform *place, bool chosen) {
    bake_model *model = job->model;
    const struct aiMesh *mesh = job->scene->mMeshes[source];
    model_part part = {.source = (int)source,
                       .chosen = chosen,
                       .has_uvs = mesh->mTextureCoords[model->settings.uv_set] != NULL,
                       .first_vertex = model->vertex_count,
                       .vertex_count = mesh->mNumVertices,
                       .first_triangle = model->triangle_count,
                       .triangle_count = count_triangles(mesh)};
    if (!part.triangle_count) return NOOK_OK;
    if (!model->part_count) model->origin = place->origin;
    model->part_count++;
    model->vertex_count += part.vertex_count;
    model->triangle_count += part.triangle_count;
    // A compressed mesh may hold more than the file said.
    if (model->triangle_count > NOOK_BAKE_MAX_TRIANGLES || model->vertex_count > UINT32_MAX)
        return NOOK_ERROR_LIMIT;
    if (!model->parts) return NOOK_OK;
    copy_printable(part.object, sizeof part.object, object);
    model->parts[model->part_count - 1] = part;
    return copy_mesh(job, place, &part) ? NOOK_OK : NOOK_ERROR_MEMORY;
}

static nook_status add_node(const flattening *job, const struct aiNode *node,
                            const transform *parent, bool chosen) {
    const transform place = compose(parent, &node->mTransformation);
    size_t number;
    const char *name = split_name(job, node->mName.data, &number),
               *wanted = job->model->settings.object;
    if (number < job->joint_count) job->joints[number] = place;
    chosen = chosen || !wanted || strcmp(name, wanted) == 0;
    nook_status status = NOOK_OK;
    for (unsigned i = 0; i < node->mNumMeshes && status == NOOK_OK; i++)
        status = add_part(job, name, node->mMeshes[i], &place, chosen);
    for (unsigned i = 0; i < node->mNumChildren && status == NOOK_OK; i++)
        status = add_node(job, node->mChildren[i], &place, chosen);
    return status;
}

// Makes room for all that has been counted, and starts the counts again.
static bool allocate_arrays(bake_model *model) {
    model->parts = calloc(model->part_count, sizeof *model->parts);
    model->vertices = calloc(model->vertex_count, sizeof *model->vertices);
    model->indices = calloc(model->triangle_count, 3 * sizeof *model->indices);
    if (model->settings.sources)
        model->sources = calloc(model->vertex_count, sizeof *model->sources);
    model->part_count = model->vertex_count = model->triangle_count = 0;
    return model->parts && model->vertices && model->indices &&
           (model->sources || !model->settings.sources);
}

nook_status nook_model_flatten(const struct aiScene *scene, bake_model *model) {
    if (!scene->mRootNode) return NOOK_OK;
    model->source_count = scene->mNumMeshes;
    const size_t nodes = (size_t)cJSON_GetArraySize(json_member(model->document.json, "nodes"));
    const flattening job = {scene, model, calloc(nodes + 1, sizeof(transform)), nodes};
    if (!job.joints) return NOOK_ERROR_MEMORY;
    nook_status status = add_node(&job, scene->mRootNode, &identity, false);
    if (status == NOOK_OK && model->part_count)
        status = allocate_arrays(model) ? add_node(&job, scene->mRootNode, &identity, false)
                                        : NOOK_ERROR_MEMORY;
    free(job.joints);
    return status;
}
