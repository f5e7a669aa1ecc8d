// Exact rays. In a packet, neighbouring samples look along one view's axis, each its own way. The
// packets of many views go down the tree together, so a node's work is one loop with no branches,
// and what depends only on the samples is done once for them all.
#ifndef NOOK_BAKE_TRACE_H
#define NOOK_BAKE_TRACE_H

#include <math.h>

#include "lanes.h"

enum { NOOK_STREAM_PACKETS = 200 }; // As many as leave room in the first-level cache.

typedef struct {
    float axis[3], inverse[3];
    uint16_t enters[3],
        leaves[3]; // The sides of a box that the axis does, as places in box_offsets.
    uint32_t open; // The lanes that have hit nothing yet.
} ray_packet;

typedef struct {
    vec3 origin;
    vecf ends[NOOK_STREAM_PACKETS]; // A ray runs from 0 to this multiple of its axis.
    ray_packet packets[NOOK_STREAM_PACKETS];
    const bake_scene *scene;
    size_t first_view; // That of the first packet.
} ray_stream;

// Some of a stream's packets, each above the 16 bits of its lanes that have come this far.
typedef struct {
    size_t count;
    uint32_t items[NOOK_STREAM_PACKETS + NOOK_LANES];
} packet_list;

static inline uint32_t packet_of(uint32_t item) { return item >> 16; }

// From the origins to a box's min and max, along each axis.
typedef struct {
    vecf to[3][2];
} box_offsets;

NOOK_INLINE box_offsets offsets_of(const tree_node *box, vec3 origin) {
    const vec3 min = vec3_sub(vec3_splat(box->min), origin),
               max = vec3_sub(vec3_splat(box->max), origin);
    return (box_offsets){{{min.x, max.x}, {min.y, max.y}, {min.z, max.z}}};
}

// In bytes, which spares the inner loop some arithmetic. `side` is 0 for min and 1 for max.
static inline uint16_t place_of_side(int axis, int side) {
    return (uint16_t)((size_t)(2 * axis + side) * sizeof(vecf));
}
NOOK_INLINE vecf offset_at(const box_offsets *box, uint16_t place) {
    return vecf_load((const char *)box + place);
}

NOOK_INLINE bool holds_all_origins(const box_offsets *box) {
    const vecf before = vecf_max3(box->to[0][0], box->to[1][0], box->to[2][0]);
    const vecf after = vecf_min3(box->to[0][1], box->to[1][1], box->to[2][1]);
    return vec_true_lanes(vec_both(vecf_less(before, vecf_zero()),
                                   vecf_less(vecf_zero(), after))) == low_bits(NOOK_LANES);
}

NOOK_INLINE void list_entering(const ray_stream *stream, const box_offsets *box,
                               const packet_list *all, packet_list *entering) {
    for (size_t i = 0; i < all->count; i++) {
        const uint32_t index = packet_of(all->items[i]);
        const ray_packet *packet = &stream->packets[index];
        vecf from = vecf_min(stream->ends[index], vecf_zero());
        vecf to = vecf_max(stream->ends[index], vecf_zero());
        NOOK_UNROLL for (int axis = 0; axis < 3; axis++) {
            const vecf inverse = vecf_splat(packet->inverse[axis]);
            from = vecf_max(vecf_mul(offset_at(box, packet->enters[axis]), inverse), from);
            to = vecf_min(vecf_mul(offset_at(box, packet->leaves[axis]), inverse), to);
        }
        const uint32_t lanes = packet->open & vec_true_lanes(vecf_at_most(from, to));
        entering->items[i] = index << 16 | lanes;
    }
    vec_store(entering->items + all->count, vec_splat(0));
    size_t count = 0;
    for (size_t i = 0; i < all->count; i += NOOK_LANES) {
        const vec items = vec_load(entering->items + i);
        const uint32_t kept = vec_nonzero_lanes(vec_shl(items, 16));
        vec_store_lanes(entering->items + count, items, kept);
        count += vec_count_lanes(kept);
    }
    entering->count = count;
}

NOOK_INLINE vec3 vec3_times_sign(vec3 a, vecf sign) {
    return (vec3){vecf_times_sign(a.x, sign), vecf_times_sign(a.y, sign),
                  vecf_times_sign(a.z, sign)};
}

// Seen from an origin, a triangle's edges are three planes. A ray hits if it is inside them all,
// and goes far enough.
NOOK_INLINE void block_rays(ray_stream *stream, const ray_triangle *triangle,
                            const packet_list *list) {
    const vec3 corner = vec3_sub(vec3_splat(triangle->corner), stream->origin);
    const vecf volume = vec3_dot(corner, vec3_splat(triangle->normal)), gap = vecf_abs(volume);
    const vec3 first = vec3_times_sign(vec3_cross(corner, vec3_splat(triangle->edges[0])), volume);
    const vec3 second = vec3_times_sign(vec3_cross(vec3_splat(triangle->edges[1]), corner), volume);
    for (size_t i = 0; i < list->count; i++) {
        ray_packet *packet = &stream->packets[packet_of(list->items[i])];
        const float *along = packet->axis, *normal = triangle->normal;
        const vecf end = stream->ends[packet_of(list->items[i])];
        const vecf sum = vecf_times_sign(
            vecf_splat(along[0] * normal[0] + along[1] * normal[1] + along[2] * normal[2]), volume);
        const vecf a = vec3_dot(first, vec3_splat(along)), b = vec3_dot(second, vec3_splat(along));
        const vec c = vecf_bits(vecf_sub(sum, vecf_add(a, b))), way = vecf_bits(end);
        const vec outside =
            vec_or(vec_or(vec_xor(vecf_bits(a), way), vec_xor(vecf_bits(b), way)), vec_xor(c, way));
        const vec_condition hits = vec_both(vec_greater(outside, vec_splat(UINT32_MAX)),
                                            vecf_less(gap, vecf_mul(sum, end)));
        packet->open &= ~(list->items[i] & vec_true_lanes(hits));
    }
}

NOOK_KERNEL void block_some_rays(ray_stream *stream, size_t triangle, const packet_list *list) {
    packet_list some;
    some.count = 0;
    for (size_t i = 0; i < list->count; i++) {
        some.items[some.count] = list->items[i];
        some.count += blocks_view(stream->scene->screens[triangle],
                                  stream->first_view + packet_of(list->items[i]));
    }
    block_rays(stream, &stream->scene->triangles[triangle], &some);
}

// How far the first origin is from a box, roughly. Near blockers stop the most rays.
NOOK_INLINE float gap_to(const ray_stream *stream, const tree_node *box) {
    float gap = 0;
    const vecf *origin[3] = {&stream->origin.x, &stream->origin.y, &stream->origin.z};
    NOOK_UNROLL for (int axis = 0; axis < 3; axis++) {
        float at;
        memcpy(&at, origin[axis], sizeof at);
        gap += fabsf(2 * at - box->min[axis] - box->max[axis]);
    }
    return gap;
}

NOOK_KERNEL void descend(ray_stream *stream, size_t index, const packet_list *list) {
    const tree_node *nodes = stream->scene->nodes, *node = &nodes[index];
    const box_offsets box = offsets_of(node, stream->origin);
    packet_list entering;
    if (node->count || !holds_all_origins(&box)) {
        list_entering(stream, &box, list, &entering);
        if (!entering.count) return;
        list = &entering;
    }
    const uint32_t *screens = stream->scene->screens;
    for (uint32_t i = node->link; i < node->link + node->count; i++) {
        if (screens && screens[i] != NOOK_OPAQUE)
            block_some_rays(stream, i, list);
        else
            block_rays(stream, &stream->scene->triangles[i], list);
    }
    if (node->count) return;
    const size_t first = index + 1, second = after_subtree(nodes, first);
    const bool swapped = gap_to(stream, &nodes[second]) < gap_to(stream, &nodes[first]);
    descend(stream, swapped ? second : first, list);
    descend(stream, swapped ? first : second, list);
}

NOOK_INLINE void aim(ray_stream *stream, size_t index, const bake_view *view, float reach,
                     const sample_lanes *samples) {
    const heading way = head_along(view, samples);
    ray_packet *packet = &stream->packets[index];
    for (int axis = 0; axis < 3; axis++) {
        packet->axis[axis] = view->axis[axis];
        packet->inverse[axis] = 1 / view->axis[axis];
        const bool falls = packet->inverse[axis] < 0;
        packet->enters[axis] = place_of_side(axis, falls);
        packet->leaves[axis] = place_of_side(axis, !falls);
    }
    packet->open = vec_true_lanes(vecf_less(vecf_zero(), weight_above_floor(view, samples, way)));
    stream->ends[index] = vecf_times_sign(vecf_splat(reach), way.side);
}

NOOK_KERNEL vecf trace_lanes(const bake_scene *scene, const bake_sky *sky,
                             const sample_lanes *samples) {
    ray_stream stream;
    stream.scene = scene;
    stream.origin = ray_origin(samples->position, samples->face);
    vecf seen = vecf_zero();
    for (size_t done = 0; done < sky->view_count; done += NOOK_STREAM_PACKETS) {
        const bake_view *views = sky->views + done;
        stream.first_view = done;
        packet_list all = {0};
        for (; all.count < NOOK_STREAM_PACKETS && done + all.count < sky->view_count; all.count++) {
            aim(&stream, all.count, &views[all.count], sky->reach, samples);
            all.items[all.count] = (uint32_t)all.count << 16;
        }
        descend(&stream, 0, &all);
        for (size_t i = 0; i < all.count; i++) {
            const vec open = vec_shr_each(vec_splat(stream.packets[i].open), vec_lane_numbers());
            seen = vecf_mul_add(head_along(&views[i], samples).weight,
                                vecf_from_int(vec_and(open, vec_splat(1))), seen);
        }
    }
    return seen;
}

// The scene has a triangle: the one that the samples are on.
NOOK_KERNEL void trace(const bake_scene *scene, const bake_sky *sky, sample_block *block) {
    for (int first = 0; first < NOOK_BLOCK; first += NOOK_LANES) {
        const sample_lanes samples = load_samples(sky, block, first);
        vecf_store(block->seen + first, trace_lanes(scene, sky, &samples));
    }
}

#endif
