#version 430
#extension GL_GOOGLE_include_directive : require
// The second pass of Surface Nets: each vertex's normal and AO, as normals.h and cones.c in
// src/surface define them. The work groups with one y share a chunk's vertices.
#include "surface_job.glsl"

layout(local_size_x = 64) in;

vec3 fraction_of_cell(ivec3 position) { return vec3(position & UNIT - 1) / float(UNIT); }

// The value and slope of the spline over three samples in a line.
vec2 spline(vec3 three, float share) {
    vec2 rises = three.yz - three.xy, weights = vec2(1.0 - share, share);
    return vec2(three.y + dot(rises, vec2(-0.5, 0.5) * weights * weights), dot(rises, weights));
}

vec3 gradient_at(ivec3 position) {
    ivec3 first = (position + UNIT / 2 >> UNIT_BITS) - 1;
    vec3 share = fraction_of_cell(position + UNIT / 2), value, dx, dy;
    for (int z = 0; z < 3; z++) {
        vec3 row_value, row_dx;
        for (int y = 0; y < 3; y++) {
            vec3 row;
            for (int x = 0; x < 3; x++) row[x] = sample_at(first + ivec3(x, y, z));
            vec2 along_x = spline(row, share.x);
            row_value[y] = along_x.x, row_dx[y] = along_x.y;
        }
        vec2 along_y = spline(row_value, share.y);
        value[z] = along_y.x, dy[z] = along_y.y, dx[z] = spline(row_dx, share.y).x;
    }
    return vec3(spline(dx, share.z).x, spline(dy, share.z).x, spline(value, share.z).y);
}

// Filters by hand: a texture unit is coarser, and its result depends on where the chunk lies.
float field_at(ivec3 point) {
    ivec3 cell = point >> UNIT_BITS;
    vec3 share = fraction_of_cell(point);
    vec4 near, far;
    for (int i = 0; i < 4; i++) {
        near[i] = sample_at(cell + corner_of(i));
        far[i] = sample_at(cell + corner_of(i + 4));
    }
    vec4 square = mix(near, far, share.z);
    vec2 line = mix(square.xy, square.zw, share.y);
    return mix(line.x, line.y, share.x);
}

float trace_cones(ivec3 position, vec3 normal, float per_slope) {
    ivec3 start = position + ivec3(normal * (job.lift * float(UNIT)));
    vec2 blocked_and_weight = vec2(0);
    for (int cone = 0; cone < job.cone_count; cone++) {
        vec3 aim = normal + job.cone_offsets[cone].xyz;
        float reach = sqrt(max(dot(aim, aim), 1e-6)), climb = 0.5 * reach;
        ivec3 stride = ivec3(aim * (job.step_length * float(UNIT) / reach));
        float clearance = 1.0;
        for (int k = 1; k <= job.cone_steps; k++) {
            float height = job.lift + float(k) * job.step_length * climb;
            float radius = min(job.spread * height, job.widest);
            clearance = min(clearance, field_at(start + k * stride) * (per_slope / radius));
        }
        float weight = min(8.0 * climb * climb, 1.0);
        blocked_and_weight += weight * vec2(0.5 - 0.5 * max(clearance, -1.0), 1);
    }
    return job.cone_count > 0 ? blocked_and_weight.x / blocked_and_weight.y : 0.0;
}

uint shade(ivec3 position) {
    const float tiny = 1e-36;
    vec3 gradient = gradient_at(position);
    float size = dot(abs(gradient), vec3(1)), scale = 1.0 / max(size, tiny);
    vec3 scaled = gradient * scale;
    if (size < tiny) scaled.y = 1.0;
    vec3 normal = normalize(scaled);
    float occlusion = trace_cones(position, normal, scale / length(scaled));
    return packSnorm4x8(vec4(normal, 0)) | packUnorm4x8(vec4(0, 0, 0, occlusion));
}

void main() {
    uint chunk = gl_WorkGroupID.y, threads = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    origin = job.chunks[chunk].origin;
    for (uint i = gl_GlobalInvocationID.x; i < job.chunks[chunk].vertex_count; i += threads) {
        uint vertex = commands[chunk].first_vertex + i;
        vertex_words[3u * vertex + 2u] = shade(position_of(vertex));
    }
    if (!met_not_finite) return;
    atomicOr(job.faults, NOT_FINITE);
    atomicExchange(commands[chunk].index_count, 0u);
}
