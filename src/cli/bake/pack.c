// Writes a document as a .glb file, without what edits have left unused.
#include <stdlib.h>
#include <string.h>

#include "document.h"

static bool is_named(const cJSON *item, const char *name) {
    return item->string && !strcmp(item->string, name);
}

// Whether `item`, a number in `parent`, is that of one of the array's items.
static bool refers_to(gltf_array array, const cJSON *parent, const cJSON *item, bool in_targets) {
    static const char *const keys[GLTF_ARRAY_COUNT] = {[GLTF_MESHES] = "mesh",
                                                       [GLTF_MATERIALS] = "material",
                                                       [GLTF_SAMPLERS] = "sampler",
                                                       [GLTF_IMAGES] = "source",
                                                       [GLTF_VIEWS] = "bufferView"};
    if (array == GLTF_TEXTURES)
        return is_named(item, "index") && parent->string && strstr(parent->string, "Texture");
    if (array != GLTF_ACCESSORS) return is_named(item, keys[array]);
    return in_targets || is_named(parent, "attributes") || is_named(item, "indices") ||
           is_named(item, "inverseBindMatrices") || is_named(item, "input") ||
           is_named(item, "output");
}

static void find_references(const gltf_document *document, gltf_array array, const cJSON *parent,
                            bool in_targets, nook_list *found) {
    for (cJSON *item = parent->child; item; item = item->next) {
        // An animation has samplers of its own.
        if (is_named(item, "extras") || (array == GLTF_SAMPLERS && is_named(item, "animations")))
            continue;
        if (document_number(document, array, item) >= 0 &&
            refers_to(array, parent, item, in_targets))
            *(cJSON **)nook_grow(found, 1, sizeof(cJSON *)) = item;
        find_references(document, array, item, in_targets || is_named(item, "targets"), found);
    }
}

void nook_document_note_uses(gltf_document *document) {
    for (gltf_array array = GLTF_MESHES; array < GLTF_ARRAY_COUNT; array++) {
        nook_list found = {0};
        find_references(document, array, document->json, false, &found);
        gltf_entry *entries = document->index[array].items;
        for (size_t i = 0; i < found.count; i++)
            entries[((cJSON **)found.items)[i]->valueint].was_used = true;
        nook_free_list(&found);
    }
}

// An extension that we do not know may refer to any of the file's items by number.
static bool may_renumber(const gltf_document *document) {
    static const char *const known[] = {"KHR_materials_", "KHR_texture_", "EXT_texture_",
                                        "KHR_lights_",    "KHR_mesh_",    "EXT_mesh_gpu_",
                                        "KHR_xmp"};
    const cJSON *name;
    cJSON_ArrayForEach(name, nook_json_get(document->json, "extensionsUsed")) {
        bool found = false;
        for (size_t i = 0; i < sizeof known / sizeof *known && name->valuestring; i++)
            found = found || !strncmp(name->valuestring, known[i], strlen(known[i]));
        if (!found) return false;
    }
    return true;
}

// Gives in `slots` the item that each place gets, or -1. The file's own stay where they are. New
// ones take their original's place if that is free, and otherwise the first that is.
static void choose_slots(const gltf_entry *entries, int count, bool *waiting, int *slots) {
    for (int i = 0; i < count; i++) {
        const bool stays = !entries[i].is_new && (waiting[i] || !entries[i].was_used);
        const int original = entries[i].original;
        const int slot = stays                                                ? i
                         : waiting[i] && original >= 0 && slots[original] < 0 ? original
                                                                              : -1;
        slots[i] = -1;
        if (slot < 0) continue;
        slots[slot] = i;
        waiting[i] = false;
    }
    for (int i = 0, slot = 0; i < count; i++) {
        while (waiting[i] && slots[slot] >= 0) slot++;
        if (waiting[i]) slots[slot] = i;
    }
}

// Leaves the array's index out of date.
static void drop_unused(gltf_document *document, gltf_array array, bool renumber) {
    const gltf_entry *entries = document->index[array].items;
    const int count = (int)document->index[array].count;
    nook_list found = {0};
    find_references(document, array, document->json, false, &found);
    cJSON **references = found.items;
    bool *used = nook_new((size_t)count, sizeof *used);
    int *slots = nook_new((size_t)count, sizeof *slots),
        *numbers = nook_new((size_t)count, sizeof *numbers);
    for (size_t i = 0; i < found.count; i++) used[references[i]->valueint] = true;
    choose_slots(entries, count, used, slots);

    const char *name = nook_gltf_array_names[array];
    cJSON *old = nook_json_get(document->json, name), *kept = cJSON_CreateArray();
    for (int slot = 0, next = 0; slot < count; slot++) {
        const int item = slots[slot] < 0 && !renumber && !entries[slot].is_new ? slot : slots[slot];
        if (item < 0) continue;
        numbers[item] = next++;
        cJSON_AddItemToArray(kept, cJSON_DetachItemViaPointer(old, entries[item].item));
    }
    for (size_t i = 0; i < found.count; i++)
        cJSON_SetNumberHelper(references[i], numbers[references[i]->valueint]);
    if (!nook_json_set(document->json, name, kept)->child)
        nook_json_set(document->json, name, NULL);
    nook_free_list(&found);
    free(used);
    free(slots);
    free(numbers);
}

static void append_chunk(byte_list *glb, const char type[4], const void *data, size_t size,
                         char padding) {
    nook_bytes_append(glb, &(uint32_t){(uint32_t)(size + -size % 4)}, 4);
    nook_bytes_append(glb, type, 4);
    nook_bytes_append(glb, data, size);
    memset(nook_bytes_append(glb, NULL, -size % 4), padding, -size % 4);
}

void nook_document_pack(gltf_document *document, byte_list *glb) {
    for (gltf_array array = GLTF_MESHES; array < GLTF_ARRAY_COUNT; array++)
        drop_unused(document, array, may_renumber(document));
    byte_list binary = {0};
    cJSON *view, *buffer = cJSON_CreateObject();
    cJSON_ArrayForEach(view, nook_json_get(document->json, "bufferViews")) {
        const char *start = document_bytes(document, view);
        const size_t size = (size_t)json_number(view, "byteLength", 0);
        if (binary.count > UINT32_MAX) break; // The caller refuses it.
        json_set_number(view, "byteOffset", (double)binary.count);
        nook_bytes_append(&binary, start, size);
        nook_bytes_append(&binary, NULL, -size % 4);
    }
    json_set_number(buffer, "byteLength", (double)binary.count);
    cJSON_AddItemToArray(nook_json_set(document->json, "buffers", cJSON_CreateArray()), buffer);

    char *text = nook_need(cJSON_PrintUnformatted(document->json));
    nook_bytes_append(glb, "glTF\2\0\0\0size", 12);
    append_chunk(glb, "JSON", text, strlen(text), ' ');
    append_chunk(glb, "BIN", binary.items, binary.count, '\0');
    memcpy((char *)glb->items + 8, &(uint32_t){(uint32_t)glb->count}, 4);
    cJSON_free(text);
    nook_free_list(&binary);
}
