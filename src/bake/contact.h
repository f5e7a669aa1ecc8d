// Finds the samples that depth maps cannot resolve. A ball rests on the surface at each one. On a
// flat or convex surface it is empty; a crease, a step or a cover reaches into it.
#ifndef NOOK_BAKE_CONTACT_H
#define NOOK_BAKE_CONTACT_H

#include "lanes.h"

// Only this much of the radius counts, so that folds of under 14 degrees pass for flat.
#define NOOK_BALL_CORE 0.97f

NOOK_INLINE vecf gap_along(vecf at, float min, float max) {
    return vecf_max3(vecf_sub(vecf_splat(min), at), vecf_sub(at, vecf_splat(max)), vecf_zero());
}

NOOK_INLINE vecf squared_distance_to_box(const tree_node *box, vec3 point) {
    const vec3 gap = {gap_along(point.x, box->min[0], box->max[0]),
                      gap_along(point.y, box->min[1], box->max[1]),
                      gap_along(point.z, box->min[2], box->max[2])};
    return vec3_dot(gap, gap);
}

// From the origin to the segment that starts at `from`.
NOOK_INLINE vecf squared_distance_to_edge(vec3 from, vec3 edge) {
    const vecf along = vecf_div(vecf_sub(vecf_zero(), vec3_dot(from, edge)), vec3_dot(edge, edge));
    const vec3 nearest = vec3_step(from, edge, vecf_clamp(along, vecf_zero(), vecf_splat(1)));
    return vec3_dot(nearest, nearest);
}

// Whether origin + t * direction is on the triangle for some t between `from` and `to`.
NOOK_INLINE vec_condition crosses(const ray_triangle *triangle, vec3 origin, vec3 direction,
                                  vecf from, vecf to) {
    const vec3 normal = vec3_splat(triangle->normal);
    const vec3 offset = vec3_sub(vec3_splat(triangle->corner), origin);
    const vec3 turn = vec3_cross(offset, direction);
    const vecf scale = vecf_div(vecf_splat(1), vec3_dot(normal, direction));
    const vecf u = vecf_mul(vec3_dot(turn, vec3_splat(triangle->edges[1])), scale);
    const vecf minus_v = vecf_mul(vec3_dot(turn, vec3_splat(triangle->edges[0])), scale);
    const vecf t = vecf_mul(vec3_dot(offset, normal), scale);
    const vec_condition inside = vec_both(
        vecf_at_most(minus_v, vecf_zero()),
        vec_both(vecf_at_most(vecf_zero(), u), vecf_at_most(vecf_sub(u, minus_v), vecf_splat(1))));
    return vec_both(inside, vec_both(vecf_less(from, t), vecf_less(t, to)));
}

NOOK_INLINE vec_condition enters_ball(const ray_triangle *triangle, vec3 centre, float radius) {
    const vec3 corner = vec3_sub(vec3_splat(triangle->corner), centre);
    const vec3 first = vec3_splat(triangle->edges[0]), second = vec3_splat(triangle->edges[1]);
    const vecf to_edges = vecf_min3(
        squared_distance_to_edge(corner, first), squared_distance_to_edge(corner, second),
        squared_distance_to_edge(vec3_step(corner, first, vecf_splat(1)), vec3_sub(second, first)));
    const vec3 normal = vec3_splat(triangle->normal);
    const vecf steps = vecf_div(vecf_splat(radius), vecf_sqrt(vec3_dot(normal, normal)));
    return vec_either(vecf_less(to_edges, vecf_splat(radius * radius)),
                      crosses(triangle, centre, normal, vecf_sub(vecf_zero(), steps), steps));
}

NOOK_KERNEL uint32_t touching_lanes(const bake_scene *scene, vec3 position, vec3 face,
                                    float radius) {
    const vec3 origin = ray_origin(position, face),
               centre = vec3_step(origin, face, vecf_splat(radius));
    uint32_t touching = 0;
    for (size_t i = 0; i < scene->node_count;) {
        const tree_node *node = &scene->nodes[i];
        const uint32_t near =
            ~touching & vec_true_lanes(vecf_less(squared_distance_to_box(node, centre),
                                                 vecf_splat(radius * radius)));
        i = near ? i + 1 : after_subtree(scene->nodes, i);
        for (uint32_t j = 0; near && j < node->count; j++) {
            const ray_triangle *triangle = &scene->triangles[node->link + j];
            // A cover may lie so close that it passes under the core.
            const vec_condition covers =
                crosses(triangle, origin, face, vecf_zero(), vecf_splat(radius));
            touching |= near & vec_true_lanes(vec_either(
                                   covers, enters_ball(triangle, centre, NOOK_BALL_CORE * radius)));
        }
    }
    return touching;
}

NOOK_KERNEL uint32_t find_contacts(const bake_scene *scene, const sample_block *block,
                                   float radius) {
    uint32_t contacts = 0;
    for (int first = 0; first < NOOK_BLOCK; first += NOOK_LANES)
        contacts |= touching_lanes(scene, vec3_load(block->position, first),
                                   vec3_load(block->face, first), radius)
                    << first;
    return contacts;
}

#endif
