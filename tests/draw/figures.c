// Draws the figures of docs/tutorial.md into the current folder. Their shade, quads and numbers
// all come from meshes.
#include <nook/slice.h>
#include <stb_easy_font.h>
#include <string.h>

#include "host/canvas.h"

enum { FLOOR = 1, BLOCK, MARGIN = 24, TITLE = 40 };

static const nook_rgb paper = {{255, 255, 255}}, ink = {{30, 30, 40}}, mark = {{220, 50, 40}};
static const nook_paint palette[] = {
    [FLOOR] = {.color = {240, 236, 226, 255}}, [BLOCK] = {.color = {140, 165, 205, 255}}};

static nook_mesher *mesher;
static nook_canvas canvas;

static void check(nook_status status) {
    if (status == NOOK_OK) return;
    fprintf(stderr, "figures: %s\n", nook_status_string(status));
    exit(1);
}

static void begin_figure(int panels, int panel_width, int panel_height) {
    if (!nook_canvas_init(&canvas, MARGIN + panels * (panel_width + MARGIN),
                          TITLE + panel_height + MARGIN))
        check(NOOK_ERROR_MEMORY);
    nook_canvas_fill(&canvas, (nook_rect){0, 0, canvas.width, canvas.height}, paper);
}

static void end_figure(const char *path) {
    FILE *file = fopen(path, "wb");
    const nook_image image = nook_canvas_image(&canvas);
    check(file ? nook_write_png(file, &image) : NOOK_ERROR_FILE);
    check(fclose(file) ? NOOK_ERROR_FILE : NOOK_OK);
    nook_canvas_release(&canvas);
}

// Centres text of twice the font's size on (x,y).
static void label(int x, int y, const char *text) {
    char line[64];
    snprintf(line, sizeof line, "%s", text);
    static float strokes[1024][4][4];
    const int count = stb_easy_font_print(0, 0, line, NULL, strokes, sizeof strokes);
    const int left = x - stb_easy_font_width(line), top = y - 8;
    for (int i = 0; i < count; i++) {
        const float *from = strokes[i][0], *to = strokes[i][2];
        nook_canvas_fill(&canvas,
                         rect_between(left + 2 * (int)from[0], top + 2 * (int)from[1],
                                      left + 2 * (int)to[0], top + 2 * (int)to[1]),
                         ink);
    }
}

static void frame(int x, int y, int side, int thickness, nook_rgb color) {
    for (int i = 0; i < 2; i++) {
        const int far = i * (side - thickness);
        nook_canvas_fill(&canvas, (nook_rect){x + far, y, thickness, side}, color);
        nook_canvas_fill(&canvas, (nook_rect){x, y + far, side, thickness}, color);
    }
}

// A plan is a square of cells seen from above, halo included: '.' is floor, '#' a block on the
// floor, and ' ' air.
static nook_mesh mesh_plan(const char *plan, int size, nook_merge merge) {
    static uint16_t ids[34 * 34 * 34];
    memset(ids, 0, sizeof ids);
    const int side = size + 2;
    for (int z = 0; z < side; z++)
        for (int x = 0; x < side; x++) {
            ids[x + side * (1 + side * z)] = plan[x + side * z] == ' ' ? 0 : FLOOR;
            ids[x + side * (2 + side * z)] = plan[x + side * z] == '#' ? BLOCK : 0;
        }
    const nook_view view = nook_view_padded(ids, NULL, sizeof *ids, size, 1);
    nook_mesh mesh;
    check(nook_mesh_chunk(mesher, &view, &(nook_mesh_options){.merge = merge}, &mesh));
    return mesh;
}

static void draw_tops(const nook_mesh *mesh, int left, int top, int zoom, bool outline) {
    const nook_slice_options options = {.outline = outline,
                                        .zoom = zoom,
                                        .width = canvas.width,
                                        .height = canvas.height,
                                        .left = left,
                                        .top = top,
                                        .palette = palette,
                                        .palette_size = BLOCK + 1};
    const size_t size = (size_t)canvas.width * (size_t)canvas.height * sizeof(nook_rgb);
    for (int layer = 0; layer < 2; layer++)
        check(nook_mesh_slice(mesh, NOOK_FACE_POS_Y, layer, &options, (uint8_t *)canvas.pixels,
                              size));
}

// The vertices of the floor's quads, one after another, or NULL after the last.
static const uint32_t *floor_quad(const nook_mesh *mesh, int number) {
    const nook_range tops = mesh->faces[NOOK_LAYER_OPAQUE][NOOK_FACE_POS_Y];
    for (size_t i = tops.first; i < tops.first + tops.count; i++)
        if (nook_vertex_unpack(mesh->vertices[4 * i]).texture == FLOOR && number-- == 0)
            return mesh->vertices + 4 * i;
    return NULL;
}

static void draw_halo(void) {
    enum { SIZE = 6, SIDE = SIZE + 2, ZOOM = 40, PANEL = SIDE * ZOOM };
    char plan[] = "..####.."
                  "........"
                  ".......#"
                  "..#....#"
                  ".....###"
                  "#......."
                  "#......."
                  "###.....";
    begin_figure(2, PANEL, PANEL);
    for (int panel = 1; panel >= 0; panel--) {
        const int left = MARGIN + panel * (PANEL + MARGIN);
        for (int i = 0; i < SIDE * SIDE; i++) {
            const int x = i % SIDE, z = i / SIDE;
            if (panel == 0 && (x % (SIDE - 1) == 0 || z % (SIDE - 1) == 0)) plan[i] = ' ';
            const nook_rgb color = plan[i] == '#'   ? (nook_rgb){{200, 212, 234}}
                                   : plan[i] == '.' ? (nook_rgb){{247, 245, 240}}
                                                    : paper;
            nook_canvas_fill(&canvas, (nook_rect){left + x * ZOOM, TITLE + z * ZOOM, ZOOM, ZOOM},
                             color);
            frame(left + x * ZOOM, TITLE + z * ZOOM, ZOOM + 1, 1, (nook_rgb){{200, 200, 205}});
        }
        const nook_mesh mesh = mesh_plan(plan, SIZE, NOOK_MERGE_ALL);
        draw_tops(&mesh, left + ZOOM, TITLE + ZOOM, ZOOM, false);
        frame(left + ZOOM - 1, TITLE + ZOOM - 1, SIZE * ZOOM + 2, 2, mark);
        label(left + PANEL / 2, TITLE / 2, panel ? "halo of the neighbours' cells" : "halo of air");
    }
    end_figure("halo.png");
}

// The vertex is the middle of 2 x 2 cells, and its face is the one at the bottom left.
static void draw_rule(void) {
    enum { ZOOM = 80, PANEL = 2 * ZOOM };
    static const char *const cases[] = {"...", ".#.", "#..", "##.", "#.#"}; // Side, corner, side.
    begin_figure(5, PANEL, PANEL);
    for (int panel = 0; panel < 5; panel++) {
        char plan[] = "................", title[32];
        plan[5] = cases[panel][0], plan[6] = cases[panel][1], plan[10] = cases[panel][2];
        const nook_mesh mesh = mesh_plan(plan, 2, NOOK_MERGE_NONE);
        const int left = MARGIN + panel * (PANEL + MARGIN);
        draw_tops(&mesh, left, TITLE, ZOOM, false);
        static const char *const names[] = {"side", "corner", "face", "side"};
        for (int i = 0; i < 4; i++) {
            frame(left + i % 2 * ZOOM, TITLE + i / 2 * ZOOM, ZOOM + 1, 1, ink);
            label(left + i % 2 * ZOOM + ZOOM / 2, TITLE + i / 2 * ZOOM + ZOOM / 2, names[i]);
        }
        nook_canvas_fill(&canvas, (nook_rect){left + ZOOM - 4, TITLE + ZOOM - 4, 9, 9}, mark);

        // Only that face has vertices at both (0,1,2) and (1,1,1), and they are opposite.
        int occlusion = -1;
        const uint32_t *quad;
        for (int number = 0; (quad = floor_quad(&mesh, number)); number++)
            for (int i = 0; i < 4; i++) {
                const nook_vertex a = nook_vertex_unpack(quad[i]);
                const nook_vertex b = nook_vertex_unpack(quad[i ^ 2]);
                if (a.position[0] == 0 && a.position[2] == 2) occlusion = b.occlusion;
            }
        snprintf(title, sizeof title, "occlusion %d", occlusion);
        label(left + ZOOM, TITLE / 2, title);
    }
    end_figure("rule.png");
}

static void draw_diagonal(void) {
    enum { ZOOM = 80, PANEL = 3 * ZOOM };
    const nook_mesh flipped = mesh_plan("............#............", 3, NOOK_MERGE_NONE);

    // The same quads, each turned to start at its corner with the least x and z.
    uint32_t vertices[4 * 64];
    nook_mesh fixed = flipped;
    fixed.vertices = memcpy(vertices, flipped.vertices, flipped.output_size);
    const uint32_t *quad;
    for (int number = 0; (quad = floor_quad(&flipped, number)); number++) {
        const uint32_t position_bits = (1u << 18) - 1;
        int first = 0;
        for (int i = 1; i < 4; i++)
            if ((quad[i] & position_bits) < (quad[first] & position_bits)) first = i;
        for (int i = 0; i < 4; i++) vertices[quad - flipped.vertices + i] = quad[(first + i) % 4];
    }

    begin_figure(2, PANEL, PANEL);
    for (int panel = 0; panel < 2; panel++) {
        const int left = MARGIN + panel * (PANEL + MARGIN);
        draw_tops(panel ? &flipped : &fixed, left, TITLE, ZOOM, true);
        label(left + PANEL / 2, TITLE / 2, panel ? "Nook's diagonals" : "one fixed diagonal");
    }
    end_figure("diagonal.png");
}

static void draw_merge(void) {
    enum { SIZE = 10, ZOOM = 32, PANEL = SIZE * ZOOM };
    const char *plan = "............"
                       "............"
                       "............"
                       "...######..."
                       "...#........"
                       "...#........"
                       "...#........"
                       "...#........"
                       "............"
                       "............"
                       "............"
                       "............";
    begin_figure(2, PANEL, PANEL);
    for (int panel = 0; panel < 2; panel++) {
        const nook_mesh mesh = mesh_plan(plan, SIZE, panel ? NOOK_MERGE_ALL : NOOK_MERGE_NONE);
        const int left = MARGIN + panel * (PANEL + MARGIN);
        draw_tops(&mesh, left, TITLE, ZOOM, true);
        char title[32];
        snprintf(title, sizeof title, panel ? "%u quads" : "%u faces",
                 mesh.faces[NOOK_LAYER_OPAQUE][NOOK_FACE_POS_Y].count);
        label(left + PANEL / 2, TITLE / 2, title);
    }
    end_figure("merge.png");
}

int main(void) {
    mesher = nook_mesher_create(NULL);
    draw_halo();
    draw_rule();
    draw_diagonal();
    draw_merge();
    nook_mesher_destroy(mesher);
    return 0;
}
