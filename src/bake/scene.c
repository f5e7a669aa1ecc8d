// Collects the triangles that cast shade. One with an alpha image is cut into pieces, each of one
// opacity, so that nothing later needs the image.
#include "../base/hash.h"
#include "samples.h"

// A float's error grows with a triangle's size, so one that is far longer than its distance from
// the mesh, such as a vast floor, is cut up until it is only this many times longer.
enum { NOOK_MAX_LENGTH = 16 };

// Alpha images are followed with about this many pieces in all, and none of under this area.
enum { NOOK_ALPHA_PIECES = 1 << 16, NOOK_PIECE_LOOKS = 32 };
#define NOOK_LEAST_PIECE 1e-5

typedef struct collection {
    const nook_allocator *allocator;
    nook_list triangles; // Of scene_triangle.
    bool failed;         // Memory ran out.
    double reach;        // From the origin.
    size_t cuts_left;
    double piece_area; // As apparent_area() measures it.
    size_t looks;      // At alpha images, so far.
    const nook_bake_material *material;
} collection;

typedef struct piece {
    point3 corners[3];
    point3 pixels[3]; // Its corners in the alpha image.
} piece;

static double distance_to_bounds(const point3 corners[3]) {
    return point_length(
        point_max(min_corner(corners), point_min(max_corner(corners), (point3){0})));
}

// What is far from the mesh needs less detail.
static double apparent_area(const point3 corners[3]) {
    const double distance = greater(distance_to_bounds(corners), 1);
    return point_length(face_normal(corners)) / (2 * distance * distance);
}

// Edge i runs from corner i to the next.
static int longest_edge(const point3 corners[3], double *length) {
    int longest = 0;
    *length = 0;
    for (int i = 0; i < 3; i++) {
        const double edge = point_length(point_sub(corners[(i + 1) % 3], corners[i]));
        if (edge > *length) longest = i;
        *length = greater(*length, edge);
    }
    return longest;
}

// Cuts at the middle of an edge, and keeps the half at its start (0) or at its end (1).
static piece half_of(piece whole, int edge, int which) {
    const int next = (edge + 1) % 3, moved = which ? edge : next;
    whole.corners[moved] = point_middle(whole.corners[edge], whole.corners[next]);
    whole.pixels[moved] = point_middle(whole.pixels[edge], whole.pixels[next]);
    return whole;
}

static size_t wrap_pixel(double at, int size, nook_bake_wrap wrap) {
    const double period = wrap == NOOK_BAKE_MIRROR ? 2.0 * size : size;
    if (wrap != NOOK_BAKE_CLAMP) at -= period * floor(at / period);
    if (wrap == NOOK_BAKE_MIRROR) at = lesser(at, period - at);
    return (size_t)clamped(at, 0, size - 1);
}

static double opacity_at(const nook_bake_material *material, point3 pixel) {
    double opacity = 1 - material->transparency;
    if (material->alpha) {
        const size_t x = wrap_pixel(pixel.x, material->alpha_width, material->wrap_u);
        const size_t y = wrap_pixel(pixel.y, material->alpha_height, material->wrap_v);
        const size_t stride = material->alpha_stride ? material->alpha_stride : 1;
        opacity *= material->alpha[(y * (size_t)material->alpha_width + x) * stride] / 255.0;
    }
    return material->cutoff > 0 ? (float)opacity >= material->cutoff : opacity;
}

// Each piece is looked at in other places, so that a fine pattern cannot fall in step with them.
static int mean_opacity(collection *all, const piece *of) {
    const int looks = all->material->alpha ? NOOK_PIECE_LOOKS : 1;
    double sum = 0;
    for (int i = 0; i < looks; i++) {
        const point3 weights = all->material->alpha ? spread_weights(all->looks++) : (point3){0};
        sum +=
            opacity_at(all->material, point_add(point_scale(of->pixels[0], weights.x),
                                                point_add(point_scale(of->pixels[1], weights.y),
                                                          point_scale(of->pixels[2], weights.z))));
    }
    return (int)(NOOK_OPAQUE * sum / looks + 0.5);
}

// Triangles in one plane share a seed, so that a pane's shade has no grain however it is cut up.
// Those that can lie behind each other get different ones, so that their shades multiply.
static uint32_t seed_of(const point3 corners[3]) {
    const point3 normal = point_unit(face_normal(corners), (point3){0});
    // The plane's nearest point to one that is off the mesh's axes and planes of symmetry.
    const double distance = point_dot(normal, point_sub(corners[0], (point3){0.31, 0.53, 0.71}));
    const point3 foot = point_scale(normal, clamped(distance, -1e5, 1e5) * 9973);
    return hash_point((int32_t)foot.x, (int32_t)foot.y, (int32_t)foot.z, spreading_factors) >> 16;
}

enum { NOOK_MIXED = -1 };

// Clear triangles are left out, but for one that keeps the scene from being empty.
static void keep(collection *all, const piece *kept, int opacity) {
    if (opacity == NOOK_MIXED || (opacity == 0 && all->triangles.count)) return;
    scene_triangle triangle = {.screen = (uint32_t)opacity};
    if (opacity != NOOK_OPAQUE) triangle.screen |= seed_of(kept->corners) << 8;
    for (int i = 0; i < 3; i++) point_store(triangle.corners[i], kept->corners[i]);
    all->failed |= !nook_list_append(all->allocator, &all->triangles, &triangle, sizeof triangle);
}

// Returns the piece's opacity if it has just one. Otherwise it keeps its parts.
static int cut_by_alpha(collection *all, const piece *whole) {
    double length;
    longest_edge(whole->pixels, &length);
    if (length < 0.75 || apparent_area(whole->corners) <= all->piece_area)
        return mean_opacity(all, whole);
    const int edge = longest_edge(whole->corners, &length);
    const piece halves[2] = {half_of(*whole, edge, 0), half_of(*whole, edge, 1)};
    const int first = cut_by_alpha(all, &halves[0]), second = cut_by_alpha(all, &halves[1]);
    if (first == second) return first;
    keep(all, &halves[0], first);
    keep(all, &halves[1], second);
    return NOOK_MIXED;
}

static void collect(collection *all, const piece *whole) {
    const double distance = distance_to_bounds(whole->corners);
    if (distance > all->reach || point_length(face_normal(whole->corners)) == 0) return;
    double length;
    const int edge = longest_edge(whole->corners, &length);
    if (length > NOOK_MAX_LENGTH * greater(distance, 1) && all->cuts_left) {
        all->cuts_left--;
        for (int i = 0; i < 2; i++) {
            const piece half = half_of(*whole, edge, i);
            collect(all, &half);
        }
    } else {
        keep(all, whole,
             all->material->alpha ? cut_by_alpha(all, whole) : mean_opacity(all, whole));
    }
}

static double choose_piece_area(const bake_job *job) {
    enum { ENDLESS_PLANE = 100 }; // About its apparent area, which no triangle's passes.
    double area = 0;
    for (size_t i = 0; i <= job->options.occluder_count; i++) {
        const nook_bake_mesh *mesh = mesh_at(job, i);
        for (size_t triangle = 0; mesh->alpha_uvs && triangle < mesh->triangle_count; triangle++) {
            point3 corners[3];
            read_corners(job, mesh, triangle, corners);
            if (material_of(mesh, triangle)->alpha)
                area += lesser(apparent_area(corners), ENDLESS_PLANE);
        }
    }
    return greater(area / NOOK_ALPHA_PIECES, NOOK_LEAST_PIECE);
}

static void collect_mesh(const bake_job *job, const nook_bake_mesh *mesh, collection *all) {
    for (size_t triangle = 0; triangle < mesh->triangle_count && !all->failed; triangle++) {
        const nook_bake_material *material = all->material = material_of(mesh, triangle);
        piece whole = {0};
        read_corners(job, mesh, triangle, whole.corners);
        for (int i = 0; i < 3 && material->alpha; i++) {
            const point3 uv = alpha_uv_of(mesh, vertex_at(mesh, triangle, i));
            whole.pixels[i] =
                (point3){uv.x * material->alpha_width, uv.y * material->alpha_height, 0};
        }
        collect(all, &whole);
    }
}

nook_status nook_bake_build_scene(bake_job *job) {
    const double reach = job->options.max_distance * job->scale;
    collection all = {.allocator = &job->options.allocator,
                      .reach = reach > 0 ? 1 + reach : INFINITY,
                      .cuts_left = 1 << 16,
                      .piece_area = choose_piece_area(job)};
    for (size_t i = 0; i <= job->options.occluder_count; i++)
        collect_mesh(job, mesh_at(job, i), &all);
    const nook_status status =
        all.failed ? NOOK_ERROR_MEMORY
                   : nook_bake_build_tree(job, all.triangles.items, all.triangles.count);
    nook_list_release(all.allocator, &all.triangles);
    return status;
}
