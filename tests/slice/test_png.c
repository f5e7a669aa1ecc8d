// PNG files read back whole, from flat pictures, which are written as runs, to noise, which is not.
#include <libdeflate.h>
#include <nook/export.h>
#include <stb_image.h>

#include "support/random.h"
#include "support/test.h"

enum { MAX_SIDE = 700, IDAT_DATA = 41, AFTER_IDAT_DATA = 16 };

static uint8_t pixels[MAX_SIDE * MAX_SIDE * 4];

static void paint_boxes(uint64_t *random, const nook_image *image, int count, int noise) {
    for (int box = 0; box <= count; box++) {
        int ends[4] = {0, image->width, 0, image->height}, color[4];
        for (int i = 0; i < 4; i++) color[i] = random_below(random, 256);
        for (int i = 0; box && i < 4; i += 2) {
            ends[i] = random_below(random, ends[i + 1]);
            ends[i + 1] -= random_below(random, ends[i + 1] - ends[i]);
        }
        const int slope = box % 4 == 3, row = image->width * image->channels;
        for (int y = ends[2]; y < ends[3]; y++)
            for (int i = ends[0] * image->channels; i < ends[1] * image->channels; i++)
                pixels[y * row + i] = (uint8_t)(color[i % image->channels] + slope * y);
    }
    for (int i = 0; i < noise; i++)
        pixels[random_below(random, image->width * image->height * image->channels)]++;
}

// Returns the file's size.
static size_t check_round_trip(const nook_image *image) {
    static uint8_t rows[sizeof pixels + MAX_SIDE];
    char *png;
    size_t size;
    FILE *file = open_memstream(&png, &size);
    assert_ok(nook_write_png(file, image));
    fclose(file);

    int width, height, channels;
    uint8_t *read = stbi_load_from_memory((uint8_t *)png, (int)size, &width, &height, &channels, 0);
    assert_non_null(read);
    assert_true(width == image->width && height == image->height && channels == image->channels);
    const size_t bytes = (size_t)width * (size_t)height * (size_t)channels;
    assert_true(memcmp(read, pixels, bytes) == 0);
    stbi_image_free(read);

    // stb checks neither the Huffman codes nor the Adler sum.
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    assert_int_equal(libdeflate_zlib_decompress(inflater, png + IDAT_DATA,
                                                size - IDAT_DATA - AFTER_IDAT_DATA, rows,
                                                bytes + (size_t)height, NULL),
                     LIBDEFLATE_SUCCESS);
    libdeflate_free_decompressor(inflater);
    free(png);
    return size;
}

static void nook_test_random_pictures_read_back(void **state) {
    (void)state;
    for (int turn = 0; turn < NOOK_CASES(300); turn++) {
        uint64_t random = (uint64_t)turn;
        nook_image image = {.pixels = pixels, .channels = 1 + turn % 4};
        image.width = 1 + random_below(&random, turn % 7 ? MAX_SIDE : 4);
        image.height = 1 + random_below(&random, turn % 11 ? MAX_SIDE : 4);
        const int boxes = random_below(&random, 8);
        paint_boxes(&random, &image, boxes, 1 << random_below(&random, 17) >> 4);
        check_round_trip(&image);
    }
}

static void nook_test_flat_pictures_and_patterns_stay_small(void **state) {
    (void)state;
    const nook_image image = {pixels, MAX_SIDE, MAX_SIDE, 4};
    uint64_t random = 1;
    paint_boxes(&random, &image, 2, 0);
    assert_true(check_round_trip(&image) < sizeof pixels / 250);
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)(i % 13 * 17); // It has no runs.
    assert_true(check_round_trip(&image) < sizeof pixels / 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_random_pictures_read_back),
        cmocka_unit_test(nook_test_flat_pictures_and_patterns_stay_small)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
