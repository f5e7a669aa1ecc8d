// Assimp follows nodes by recursion, copies a shared one and its bones for each use, and believes
// any count. So a glTF file is measured from its JSON alone.
#include "caps.h"

#include <math.h>
#include <nook/bake.h>
#include <stdlib.h>

#include "../report.h"

enum { MAX_DEPTH = 1024, MAX_OBJECTS = 1 << 21, MAX_VERTICES = 3 * NOOK_BAKE_MAX_TRIANGLES };
enum { GLTF_TRIANGLES = 4 }; // A primitive's mode. Those after it are strips and fans.

// A mesh, or a node with all that lies under it.
typedef struct subtree {
    const cJSON *children;
    int height;     // Until a node is measured, this is 0 and the counts are its own.
    double objects; // Nodes, primitives, and the bones of each primitive.
    double triangles, vertices;
} subtree;

bool nook_model_fits(const char *path, double triangles, double vertices) {
    return (triangles <= NOOK_BAKE_MAX_TRIANGLES && vertices <= MAX_VERTICES) ||
           nook_cli_fail(path, "it is past the limit of %d triangles or %d vertices",
                         NOOK_BAKE_MAX_TRIANGLES, MAX_VERTICES);
}

static bool tree_fits(const char *path, subtree tree) {
    if (tree.objects <= MAX_OBJECTS) return nook_model_fits(path, tree.triangles, tree.vertices);
    return nook_cli_fail(path, "it is past the limit of %d nodes, primitives and bones",
                         MAX_OBJECTS);
}

static void add(subtree *sum, subtree more) {
    if (more.height >= sum->height) sum->height = more.height + 1;
    sum->objects += more.objects;
    sum->triangles += more.triangles;
    sum->vertices += more.vertices;
}

static double items_in(const gltf_document *document, int accessor) {
    const cJSON *count = json_member(document_item(document, GLTF_ACCESSORS, accessor), "count");
    return fmax(cJSON_GetNumberValue(count), 0); // A missing one is NaN.
}

// Indices that make lines or points take memory too, so they count as triangles would.
static subtree measure_mesh(const gltf_document *document, const cJSON *mesh) {
    subtree whole = {0};
    const cJSON *primitive, *attribute;
    cJSON_ArrayForEach(primitive, json_member(mesh, "primitives")) {
        double vertices = 0;
        cJSON_ArrayForEach(attribute, json_member(primitive, "attributes")) {
            vertices = fmax(vertices, items_in(document, attribute->valueint));
        }
        const int indices = json_integer(primitive, "indices", -1);
        const double corners = indices < 0 ? vertices : items_in(document, indices);
        const bool is_list = json_integer(primitive, "mode", GLTF_TRIANGLES) <= GLTF_TRIANGLES;
        add(&whole,
            (subtree){.objects = 1, is_list ? corners / 3 : fmax(corners - 2, 0), vertices});
    }
    return whole;
}

// Returns false if the tree, which starts at `depth`, goes too deep. So does any cycle.
static bool measure(subtree *nodes, int count, subtree *tree, int depth) {
    if (depth > MAX_DEPTH) return false;
    if (tree->height) return depth + tree->height - 1 <= MAX_DEPTH;
    subtree whole = *tree;
    whole.height = 1;
    const cJSON *index;
    cJSON_ArrayForEach(index, tree->children) {
        if (index->valueint < 0 || index->valueint >= count) continue; // Assimp names it.
        if (!measure(nodes, count, &nodes[index->valueint], depth + 1)) return false;
        add(&whole, nodes[index->valueint]);
    }
    *tree = whole;
    return true;
}

static bool trees_fit(const char *path, const gltf_document *document, subtree *meshes,
                      subtree *nodes) {
    const int mesh_count = document_count(document, GLTF_MESHES);
    subtree unplaced = {0}; // Assimp reads each mesh, whether or not a scene has it.
    for (int i = 0; i < mesh_count; i++) {
        meshes[i] = measure_mesh(document, document_item(document, GLTF_MESHES, i));
        add(&unplaced, meshes[i]);
    }
    int count = 0;
    const cJSON *item;
    cJSON_ArrayForEach(item, json_member(document->json, "nodes")) {
        const int mesh = json_integer(item, "mesh", -1);
        const subtree own = mesh >= 0 && mesh < mesh_count ? meshes[mesh] : (subtree){0};
        const cJSON *skin = document_item(document, GLTF_SKINS, json_integer(item, "skin", -1));
        const double bones = cJSON_GetArraySize(json_member(skin, "joints"));
        nodes[count++] = (subtree){json_member(item, "children"), 0, 1 + own.objects * (1 + bones),
                                   own.triangles, own.vertices};
    }
    for (int i = 0; i < count; i++)
        if (!measure(nodes, count, &nodes[i], 1))
            return nook_cli_fail(path, "its nodes have a cycle, or are past the limit of %d deep",
                                 MAX_DEPTH);
    cJSON_ArrayForEach(item, json_member(document->json, "scenes")) {
        subtree scene = {.children = json_member(item, "nodes")};
        measure(nodes, count, &scene, 0);
        if (!tree_fits(path, scene)) return false;
    }
    return tree_fits(path, unplaced);
}

bool nook_document_fits(const char *path, const gltf_document *document) {
    // A sparse or compressed accessor has no view to bound its count.
    for (int i = 0; i < document_count(document, GLTF_ACCESSORS); i++)
        if (!nook_model_fits(path, 0, items_in(document, i))) return false;
    const size_t meshes = (size_t)document_count(document, GLTF_MESHES);
    const size_t nodes = (size_t)cJSON_GetArraySize(json_member(document->json, "nodes"));
    subtree *trees = calloc(meshes + nodes + 1, sizeof *trees);
    const bool fits = trees ? trees_fit(path, document, trees, trees + meshes)
                            : nook_cli_check(path, NOOK_ERROR_MEMORY);
    free(trees);
    return fits;
}
