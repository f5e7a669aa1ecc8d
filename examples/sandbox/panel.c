// The panel of keys and timings on a desktop. It is painted in memory, and copied onto each frame.
#include <string.h>

#include "game.h"
#include "host/canvas.h"
#include "host/gl.h"

enum { MARGIN = 6, LINE_HEIGHT = 12, LABEL_WIDTH = 100 };

static GLuint texture, framebuffer;
static nook_rect size;

// Paints the text, and returns the room that it takes.
static nook_rect lay_out(const char *text, nook_canvas *canvas) {
    static const nook_rgb label = {{255, 224, 138}}, plain = {{255, 255, 255}};
    nook_rect room = {0};
    for (int x = MARGIN, y = MARGIN; *text; text++) {
        if (*text == '\t') {
            x = LABEL_WIDTH;
        } else if (*text == '\n') {
            x = MARGIN;
            y += LINE_HEIGHT;
        } else {
            char letter[] = "?"; // The font has only ASCII.
            if (*text >= ' ' && *text <= '~') letter[0] = *text;
            const bool is_label = text[strcspn(text, "\t\n")] == '\t';
            x += nook_canvas_text(canvas, x, y, letter, is_label ? label : plain);
            if (x + MARGIN > room.width) room.width = x + MARGIN;
            room.height = y + LINE_HEIGHT;
        }
    }
    return room;
}

void paint_panel(const char *text) {
    nook_canvas canvas = {0};
    size = lay_out(text, &canvas);
    if (!size.height) return;
    nook_canvas_init(&canvas, size.width, size.height);
    must_have(canvas.pixels);
    nook_canvas_fill(&canvas, size, (nook_rgb){{20, 32, 44}});
    lay_out(text, &canvas);
    if (!texture) nook_gl.GenTextures(1, &texture), nook_gl.GenFramebuffers(1, &framebuffer);
    nook_gl.ActiveTexture(GL_TEXTURE0);
    nook_gl.BindTexture(GL_TEXTURE_2D_ARRAY, texture);
    nook_gl.PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    nook_gl.TexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_SRGB8_ALPHA8, size.width, size.height, 1, 0,
                       GL_RGB, GL_UNSIGNED_BYTE, canvas.pixels);
    nook_canvas_release(&canvas);
}

void draw_panel(void) {
    if (!size.height) return;
    nook_gl.BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    nook_gl.FramebufferTextureLayer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0, 0);
    nook_gl.BlitFramebuffer(0, 0, size.width, size.height, 0, size.height, size.width, 0,
                            GL_COLOR_BUFFER_BIT, GL_NEAREST);
}
