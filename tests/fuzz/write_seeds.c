// Writes the first inputs of a harness into the current folder: .vox files if the argument is
// "vox", and otherwise random bytes, which the other harnesses read as choices.
#include <stdio.h>
#include <string.h>

#include "support/random.h"
#include "tools/vox_file.h"

static nook_vox_file file;

static void make_vox(int number) {
    static const uint8_t palette[1024];
    nook_file_begin(&file, 150);
    nook_file_model(&file, 2, 256, 2, (uint8_t[]){0, 0, 0, 1, 1, 255, 1, 255}, 2);
    if (number & 1) nook_file_sample(&file);
    if (number & 2) nook_file_chunk(&file, "RGBA", "b", sizeof palette, palette);
    if (number & 4) nook_file_chunk(&file, "LAYR", "idi", 0, "_hidden=0", -1);
    if (number & 8) nook_file_chunk(&file, "MATL", "id", 1, "_type=_blend;_alpha=0.5;_flux=2");
    if (number & 16) nook_file_compressed_model(&file, 2, 1, 2, (uint8_t[]){1, 0, 0, 9}, 4);
}

static void make_choices(int number) {
    uint64_t random = (uint64_t)number;
    file.size = 32u << number % 6;
    for (size_t i = 0; i < file.size; i++) file.bytes[i] = (uint8_t)random_below(&random, 256);
}

int main(int argc, char **argv) {
    const int is_vox = argc > 1 && !strcmp(argv[1], "vox");
    for (int number = 0; number < (is_vox ? 32 : 128); number++) {
        (is_vox ? make_vox : make_choices)(number);
        char name[32];
        snprintf(name, sizeof name, "seed-%d", number);
        FILE *out = fopen(name, "wb");
        if (!out || fwrite(file.bytes, 1, file.size, out) != file.size || fclose(out)) {
            perror(name);
            return 1;
        }
    }
    return 0;
}
