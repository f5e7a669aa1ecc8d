// The three functions of libdeflate that the .vox reader calls, since Emscripten has no build of
// it.
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_ZLIB
#define STBI_SUPPORT_ZLIB
#define STBI_NO_STDIO
#include <libdeflate.h>
#include <stb/stb_image.h>

struct libdeflate_decompressor *libdeflate_alloc_decompressor(void) {
    return malloc(1);
}

void libdeflate_free_decompressor(struct libdeflate_decompressor *unused) { free(unused); }

enum libdeflate_result libdeflate_zlib_decompress(struct libdeflate_decompressor *unused,
                                                  const void *in, size_t in_size, void *out,
                                                  size_t size, size_t *inflated) {
    (void)unused, (void)inflated; // The reader always wants exactly `size` bytes.
    if (in_size < 4 || stbi_zlib_decode_buffer(out, (int)size, in, (int)in_size) != (int)size)
        return LIBDEFLATE_BAD_DATA;
    // stb_image does not check the Adler-32 that ends the stream.
    uint32_t low = 1, high = 0, stored = 0;
    for (size_t i = 0; i < size; i++) {
        low = (low + ((const uint8_t *)out)[i]) % 65521;
        high = (high + low) % 65521;
    }
    for (size_t i = 0; i < in_size && stored != (high << 16 | low); i++)
        stored = stored << 8 | ((const uint8_t *)in)[i]; // Padding may follow it.
    return stored == (high << 16 | low) ? LIBDEFLATE_SUCCESS : LIBDEFLATE_BAD_DATA;
}
