// The materials of an OBJ file. Pr and Pm are the common extension for roughness and metalness.
#include "../base/text.h"
#include "decimal.h"
#include "export.h"

static void write_numbers(FILE *file, const char *keyword, const float *values, int count) {
    fputs(keyword, file);
    for (int i = 0; i < count; i++) {
        char text[NOOK_DECIMAL_SIZE];
        *put_float(text, roundf(values[i] * 1e4f) / 1e4f) = '\0';
        fprintf(file, " %s", text);
    }
    fputc('\n', file);
}

static void write_material(FILE *file, const nook_scene *scene, size_t index,
                           const char *texture_file) {
    const nook_material material = nook_material_at(scene, index);
    char name[NOOK_NAME_SIZE];
    nook_material_name(scene, index, name);
    const float smoothness = 1 - material.roughness, shine = 0.5f * smoothness;
    float glow[3];
    nook_material_glow(&material, glow);
    for (int i = 0; i < 3; i++) glow[i] *= exp2f(material.power);

    fprintf(file, "newmtl %s\nillum 2\nKd 1 1 1\n", name);
    write_numbers(file, "Ks", (float[]){shine, shine, shine}, 3);
    write_numbers(file, "Ns", &(float){1000 * smoothness * smoothness}, 1);
    write_numbers(file, "Ke", glow, 3);
    write_numbers(file, "d", &(float){nook_material_alpha(&material)}, 1);
    if (material.ior != 0) write_numbers(file, "Ni", &material.ior, 1);
    write_numbers(file, "Pr", &material.roughness, 1);
    write_numbers(file, "Pm", &material.metalness, 1);
    if (texture_file) fprintf(file, "map_Kd %s\n", copy_printable(name, sizeof name, texture_file));
    fputc('\n', file);
}

nook_status nook_write_mtl(FILE *file, const nook_scene *scene, const nook_obj_options *options) {
    const nook_status status = nook_check_materials(file, scene);
    if (status != NOOK_OK) return status;
    for (size_t i = 0; i < nook_material_count(scene); i++)
        write_material(file, scene, i, options && scene->texture ? options->texture_file : NULL);
    return finish_file(file);
}
