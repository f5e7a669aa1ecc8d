// The compressed stream of a PNG. Every row has the Up filter: the row above is subtracted from it.
#ifndef NOOK_IO_DEFLATE_H
#define NOOK_IO_DEFLATE_H

#include <nook/export.h>

// Returns the zlib stream's size and sets `*stream` to it, for the caller to free; or returns 0 if
// memory runs out. `image->channels` is taken as the bytes of a pixel.
size_t nook_deflate_image(const nook_image *image, uint8_t **stream);

#endif
