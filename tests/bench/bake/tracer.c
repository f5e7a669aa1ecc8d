#include "tracer.h"

#include <stdlib.h>
#include <string.h>

#include "base/point3.h"

enum { PACKET = 16 };

RTCScene nook_tracer_create(const bake_model *model) {
    RTCDevice device = rtcNewDevice("threads=1,frequency_level=simd512");
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_HIGH);
    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, model->vertices,
                               0, sizeof *model->vertices, model->vertex_count);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, model->indices, 0,
                               3 * sizeof *model->indices, model->triangle_count);
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(scene, mesh);
    rtcCommitScene(scene);
    rtcReleaseGeometry(mesh);
    rtcReleaseDevice(device);
    return scene;
}

typedef struct packet_frames {
    float axes[3][3][PACKET], face[3][PACKET];
} packet_frames;

static void set_lane(float rows[3][PACKET], int lane, point3 a) {
    rows[0][lane] = (float)a.x;
    rows[1][lane] = (float)a.y;
    rows[2][lane] = (float)a.z;
}

// A short packet repeats its last point.
static void start_packet(point_list list, size_t first, packet_frames *frames,
                         struct RTCRay16 *rays) {
    for (int lane = 0; lane < PACKET; lane++) {
        const size_t index = first + (size_t)lane;
        const texel_point *point = &list.points[index < list.count ? index : list.count - 1];
        const point3 z = point_load(point->normal);
        const point3 x = point_unit(point_cross((point3){0.3, 0.9, 0.2}, z), (point3){1, 0, 0});
        set_lane(frames->axes[0], lane, x);
        set_lane(frames->axes[1], lane, point_cross(z, x));
        set_lane(frames->axes[2], lane, z);
        set_lane(frames->face, lane, point_load(point->face));
        rays->org_x[lane] = point->position[0];
        rays->org_y[lane] = point->position[1];
        rays->org_z[lane] = point->position[2];
    }
}

// As in the baker, directions behind the face do not count.
static void aim(const packet_frames *frames, const float local[3], struct RTCRay16 *rays,
                int valid[PACKET]) {
    for (int lane = 0; lane < PACKET; lane++) {
        float to[3], facing = 0;
        for (int i = 0; i < 3; i++) {
            to[i] = local[0] * frames->axes[0][i][lane] + local[1] * frames->axes[1][i][lane] +
                    local[2] * frames->axes[2][i][lane];
            facing += to[i] * frames->face[i][lane];
        }
        rays->dir_x[lane] = to[0];
        rays->dir_y[lane] = to[1];
        rays->dir_z[lane] = to[2];
        rays->tfar[lane] = INFINITY;
        valid[lane] = -(facing > 0);
    }
}

void nook_trace(RTCScene scene, point_list list, int rays, float *values) {
    float(*spiral)[3] = nook_bench_allocate((size_t)rays, sizeof *spiral);
    for (int i = 0; i < rays; i++) {
        const double squared = (i + 0.5) / rays, angle = i * 2.399963229728653;
        point_store(spiral[i], (point3){sqrt(squared) * cos(angle), sqrt(squared) * sin(angle),
                                        sqrt(1 - squared)});
    }
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    struct RTCRay16 packet = {0};
    memset(packet.mask, 0xff, sizeof packet.mask);
    for (size_t first = 0; first < list.count; first += PACKET) {
        packet_frames frames;
        _Alignas(64) int valid[PACKET];
        int open[PACKET] = {0}, shot[PACKET] = {0};
        start_packet(list, first, &frames, &packet);
        for (int i = 0; i < rays; i++) {
            aim(&frames, spiral[i], &packet, valid);
            rtcOccluded16(valid, scene, &context, &packet);
            for (int lane = 0; lane < PACKET; lane++) {
                shot[lane] -= valid[lane];
                open[lane] -= valid[lane] & -(packet.tfar[lane] > 0);
            }
        }
        for (size_t lane = 0; lane < PACKET && first + lane < list.count; lane++)
            values[first + lane] = (float)open[lane] / (float)shot[lane];
    }
    free(spiral);
}
