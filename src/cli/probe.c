// nook probe: everything about one cell.
#include <math.h>
#include <stdio.h>

#include "scene.h"

static const char *const face_names[NOOK_FACE_COUNT] = {"+x", "-x", "+y", "-y", "+z", "-z"};

// A cell's visible face. The vertices are in the mesher's order: the diagonal joins 0 and 2.
typedef struct probed_face {
    bool visible;
    nook_cell vertices[4];
    float occlusion[4];
    nook_vertex_light light[4];
    nook_lamp_light lamps[4];
} probed_face;

typedef struct probed_cell {
    nook_cell cell;
    int id, sun, emissive, lamp[3];
    float brightness;
    const nook_material *material;
    probed_face faces[NOOK_FACE_COUNT];
} probed_cell;

// The mesh is unmerged, so each quad is one cell's face.
static void find_faces(const nook_chunk_mesh *chunk, probed_cell *probe) {
    const nook_cell origin = nook_chunk_box(chunk->key.chunk).min, cell = probe->cell;
    for (size_t i = 0; i < chunk->mesh.quad_count; i++) {
        const nook_quad quad = nook_quad_unpack(chunk->mesh.records[i]);
        int corner[3] = {cell.x - origin.x, cell.y - origin.y, cell.z - origin.z};
        corner[quad.face / 2] += quad.face % 2 == 0;
        if (quad.position[0] != corner[0] || quad.position[1] != corner[1] ||
            quad.position[2] != corner[2])
            continue;
        probed_face *face = &probe->faces[quad.face];
        face->visible = true;
        for (int j = 0; j < 4; j++) {
            const nook_vertex vertex = nook_quad_vertex(&quad, j);
            face->vertices[j] =
                (nook_cell){origin.x + vertex.position[0], origin.y + vertex.position[1],
                            origin.z + vertex.position[2]};
            const size_t k = (size_t)nook_quad_corner(&quad, j);
            const uint8_t *soft = chunk->mesh.soft_ao;
            face->occlusion[j] = soft ? (float)soft[4 * i + k] / 85 : (float)quad.occlusion[k];
            face->light[j] = chunk->mesh.light[4 * i + k];
            const uint8_t white = face->light[j].emissive;
            face->lamps[j] = chunk->mesh.lamps ? chunk->mesh.lamps[4 * i + k]
                                               : (nook_lamp_light){white, white, white, 0};
        }
    }
}

static probed_cell probe_cell(const cli_scene *scene, nook_cell cell) {
    probed_cell probe = {.cell = cell, .id = nook_world_get(scene->world, cell)};
    probe.material = &scene->vox->materials[probe.id];
    const uint8_t light = nook_world_get_light(scene->world, cell);
    probe.sun = light & 15;
    probe.emissive = light >> 4;
    const uint16_t colored = nook_world_get_colored_light(scene->world, cell);
    for (int i = 0; i < 3; i++) probe.lamp[i] = colored >> 4 * (i + 1) & 15;
    probe.brightness = scene_light(
        scene, (nook_vertex_light){(uint8_t)(17 * probe.sun), (uint8_t)(17 * probe.emissive)});
    const nook_chunk_mesh *chunk =
        nook_world_mesh_find(&scene->meshed, (nook_lod_key){nook_chunk_key_of(cell), 0});
    if (chunk) find_faces(chunk, &probe);
    return probe;
}

static const char *kind_of(const probed_cell *probe) {
    if (probe->id == 0) return "air";
    return probe->material->transparency > 0 ? "translucent" : "opaque";
}

static double rounded(double value) { return round(1000 * value) / 1000; }

static void add_face(cJSON *faces, const char *name, const probed_face *face) {
    cJSON *vertices = cJSON_AddArrayToObject(faces, name);
    for (int i = 0; i < 4; i++) {
        cJSON *vertex = cJSON_CreateObject();
        nook_json_add_cell(vertex, "at", face->vertices[i]);
        cJSON_AddNumberToObject(vertex, "occlusion", rounded(face->occlusion[i]));
        cJSON_AddNumberToObject(vertex, "sun", rounded(face->light[i].sun / 17.0));
        cJSON_AddNumberToObject(vertex, "emissive", rounded(face->light[i].emissive / 17.0));
        const nook_lamp_light lamp = face->lamps[i];
        const double levels[3] = {rounded(lamp.red / 17.0), rounded(lamp.green / 17.0),
                                  rounded(lamp.blue / 17.0)};
        cJSON_AddItemToObject(vertex, "lamp", cJSON_CreateDoubleArray(levels, 3));
        cJSON_AddItemToArray(vertices, vertex);
    }
}

static void describe(const probed_cell *probe, cJSON *object) {
    nook_json_add_cell(object, "at", probe->cell);
    cJSON_AddNumberToObject(object, "id", probe->id);
    cJSON_AddStringToObject(object, "kind", kind_of(probe));
    const uint8_t *color = probe->material->color;
    if (probe->id)
        cJSON_AddItemToObject(object, "color",
                              cJSON_CreateIntArray((int[]){color[0], color[1], color[2]}, 3));
    cJSON_AddNumberToObject(object, "sun", probe->sun);
    cJSON_AddNumberToObject(object, "emissive", probe->emissive);
    cJSON_AddItemToObject(object, "lamp", cJSON_CreateIntArray(probe->lamp, 3));
    cJSON_AddNumberToObject(object, "brightness", rounded(probe->brightness));
    cJSON *faces = cJSON_AddObjectToObject(object, "faces");
    for (int face = 0; face < NOOK_FACE_COUNT; face++)
        if (probe->faces[face].visible) add_face(faces, face_names[face], &probe->faces[face]);
}

static void print_text(const probed_cell *probe) {
    printf("(%d,%d,%d): id %d, %s", probe->cell.x, probe->cell.y, probe->cell.z, probe->id,
           kind_of(probe));
    const uint8_t *color = probe->material->color;
    if (probe->id) printf(", #%02x%02x%02x", color[0], color[1], color[2]);
    printf("; sun %d, emissive %d, brightness %.3f, lamp %d,%d,%d\n", probe->sun, probe->emissive,
           probe->brightness, probe->lamp[0], probe->lamp[1], probe->lamp[2]);
    if (probe->id) puts("face  occlusion   sun  emissive  vertex");
    for (int i = 0; probe->id && i < NOOK_FACE_COUNT; i++) {
        const probed_face *face = &probe->faces[i];
        if (!face->visible) printf("%-4s  %9s\n", face_names[i], "hidden");
        for (int j = 0; face->visible && j < 4; j++)
            printf("%-4s  %9g  %4.1f  %8.1f  (%d,%d,%d)\n", j ? "" : face_names[i],
                   rounded(face->occlusion[j]), face->light[j].sun / 17.0,
                   face->light[j].emissive / 17.0, face->vertices[j].x, face->vertices[j].y,
                   face->vertices[j].z);
    }
}

static bool probe_scene(void *context, cli_scene *scene, cJSON *result) {
    const cli_arguments *arguments = context;
    const probed_cell probe = probe_cell(scene, *scene->settings.probe);
    nook_cli_stage(NULL);
    describe(&probe, result);
    if (!arguments->json) print_text(&probe);
    return true;
}

static int run(int argc, const char **argv) {
    scene_request request = {.settings.lit = true};
    int at[3] = {0};
    bool at_given = false;
    const cli_option options[] = {{"at", 0, "X,Y,Z", "the cell, with +Y up", .integers = at,
                                   .count = 3, .least = -1e9, .most = 1e9, .given = &at_given},
                                  nook_frame_option(&request.settings),
                                  nook_ao_option(&request.settings, NOOK_VERTEX_AO_MODES),
                                  nook_sun_option(&request.settings),
                                  {0}};
    request.arguments = nook_cli_parse(&nook_probe_command, argc, argv, options);
    if (!at_given) nook_cli_bad_usage(&nook_probe_command, "which cell? Give --at X,Y,Z");
    request.settings.probe = &(nook_cell){at[0], at[1], at[2]};
    return nook_run_on_scenes(&request, probe_scene, &request.arguments);
}

const cli_command nook_probe_command = {
    .name = "probe",
    .usage = "probe IN.vox --at X,Y,Z [OPTION...]",
    .summary = "Show one cell: its block, its light and its faces' occlusion.",
    .examples = "  nook probe castle.vox --at 12,3,-40\n",
    .run = run};
