// Refuses the glTF files that would make Assimp run out of stack or memory: it follows nodes by
// recursion, copies a shared one and its bones for each use, and believes any count.
#include <math.h>
#include <stdlib.h>

#include "../report.h"
#include "document.h"

enum { MAX_DEPTH = 1024, SPARE_USES = 1024, MAX_ITEMS_A_BYTE = 64 };

// A node with all that lies under it. Its height is 0 until it is measured.
typedef struct subtree {
    const cJSON *children;
    int height;
    double uses;
    double bones; // Over all its primitives. It starts as the node's own.
} subtree;

typedef struct node_graph {
    subtree *nodes;
    int count;
} node_graph;

// Returns false if the tree, which starts at `depth`, goes too deep. So does any cycle.
static bool measure(const node_graph *graph, subtree *tree, int depth) {
    if (depth > MAX_DEPTH) return false;
    if (tree->height) return depth + tree->height - 1 <= MAX_DEPTH;
    subtree whole = {tree->children, 1, 1, tree->bones};
    const cJSON *index;
    cJSON_ArrayForEach(index, tree->children) {
        if (index->valueint < 0 || index->valueint >= graph->count) continue; // Assimp names it.
        subtree *child = &graph->nodes[index->valueint];
        if (!measure(graph, child, depth + 1)) return false;
        if (child->height >= whole.height) whole.height = child->height + 1;
        whole.uses += child->uses;
        whole.bones += child->bones;
    }
    *tree = whole;
    return true;
}

// glTF allows no node two uses in a scene. A few are let through, since files do have them.
static bool check_graph(const char *path, const gltf_document *document, const node_graph *graph) {
    for (int i = 0; i < graph->count; i++)
        if (!measure(graph, &graph->nodes[i], 1))
            return nook_cli_fail(path, "its nodes have a cycle, or are past the limit of %d deep",
                                 MAX_DEPTH);
    const cJSON *scene;
    cJSON_ArrayForEach(scene, json_member(document->json, "scenes")) {
        subtree whole = {.children = json_member(scene, "nodes")};
        measure(graph, &whole, 0);
        if (whole.uses - 1 > 2.0 * graph->count + SPARE_USES)
            return nook_cli_fail(path, "its nodes are shared past the limit; in glTF each has one "
                                       "parent, and only meshes are shared");
        const double most = pow(fmax((double)document->file_size / 32, 128), 2);
        if (whole.bones > most)
            return nook_cli_fail(
                path, "its meshes are past the limit of %.0f bones in all for a file of its size",
                most);
    }
    return true;
}

static double count_bones(const gltf_document *document, const cJSON *node) {
    const cJSON *skin = document_item(document, GLTF_SKINS, json_integer(node, "skin", -1));
    if (!skin) return 0;
    const cJSON *mesh = document_item(document, GLTF_MESHES, json_integer(node, "mesh", -1));
    return (double)cJSON_GetArraySize(json_member(skin, "joints")) *
           cJSON_GetArraySize(json_member(mesh, "primitives"));
}

static bool check_nodes(const char *path, const gltf_document *document) {
    const cJSON *nodes = json_member(document->json, "nodes"), *node;
    node_graph graph = {calloc((size_t)cJSON_GetArraySize(nodes) + 1, sizeof(subtree)), 0};
    if (!graph.nodes) return nook_cli_check(path, NOOK_ERROR_MEMORY);
    cJSON_ArrayForEach(node, nodes) {
        graph.nodes[graph.count++] =
            (subtree){json_member(node, "children"), .bones = count_bones(document, node)};
    }
    const bool passed = check_graph(path, document, &graph);
    free(graph.nodes);
    return passed;
}

// A sparse or compressed accessor has no view to bound its count.
static bool check_accessors(const char *path, const gltf_document *document) {
    const double size = (double)document->file_size;
    const double most = size * fmin(1 + size / 1024, MAX_ITEMS_A_BYTE);
    const cJSON *accessor;
    cJSON_ArrayForEach(accessor, json_member(document->json, "accessors")) {
        const double count = cJSON_GetNumberValue(json_member(accessor, "count"));
        if (count > most)
            return nook_cli_fail(
                path, "an accessor's %.0f items are past the limit for a file of its size", count);
    }
    return true;
}

bool nook_document_check_limits(const char *path, const gltf_document *document) {
    return check_nodes(path, document) && check_accessors(path, document);
}
