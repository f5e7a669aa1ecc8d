// The options that say how a .vox scene is meshed and shaded.
#include "scene.h"

cli_option nook_frame_option(scene_settings *settings) {
    return (cli_option){"frame",
                        0,
                        "N",
                        "the frame of an animation (default: 0)",
                        .integers = &settings->frame,
                        .most = INT32_MAX};
}

// An option offers the first few of these. For a smooth surface, the first stands for cones.
static const nook_ao ao_modes[] = {NOOK_AO_VERTEX,  NOOK_AO_NONE,  NOOK_AO_KERNEL3,
                                   NOOK_AO_KERNEL5, NOOK_AO_ATLAS, NOOK_AO_SHADER};

cli_option nook_ao_option(scene_settings *settings, const char *modes) {
    return (cli_option){"ao", 0, modes, "ambient occlusion (default: vertex)",
                        .choice = &settings->ao};
}

nook_ao nook_scene_ao(const scene_settings *settings) { return ao_modes[settings->ao]; }

void nook_check_device_usage(const cli_command *command, const scene_request *request) {
    const nook_ao ao = nook_scene_ao(&request->settings);
    if (!request->device.is_gpu) return;
    if (ao == NOOK_AO_ATLAS || ao == NOOK_AO_SHADER)
        nook_cli_bad_usage(command, "--ao %s needs --device cpu",
                           ao == NOOK_AO_ATLAS ? "atlas" : "shader");
    if (request->settings.method != NOOK_SURFACE_NETS)
        nook_cli_bad_usage(command, "--device gpu has only --method nets");
    if (request->settings.smooth && request->settings.detail_at_given)
        nook_cli_bad_usage(command, "a smooth surface with --detail-at needs --device cpu");
}

cli_option nook_brightness_option(scene_settings *settings) {
    return (cli_option){"shade", 0, "normal|strong", "how dark occlusion is (default: normal)",
                        .choice = &settings->brightness};
}

cli_option nook_opaque_option(scene_settings *settings) {
    return (cli_option){"opaque", 0, NULL, "treat glass as opaque", .flag = &settings->opaque};
}

cli_option nook_sun_option(scene_settings *settings) {
    return (cli_option){"sun",
                        0,
                        "ALTITUDE",
                        "light with the sun at 0, the horizon, to 1, overhead (default: 1)",
                        .numbers = &settings->sun,
                        .least = -1,
                        .most = 1,
                        .given = &settings->sun_given};
}

cli_option nook_white_lamps_option(scene_settings *settings) {
    return (cli_option){"white-lamps", 0, NULL, "lamps shine white, not in their own colours",
                        .flag = &settings->white_lamps};
}

cli_option nook_method_option(scene_settings *settings) {
    return (cli_option){"method",
                        0,
                        "nets|cubes",
                        "Surface Nets or Marching Cubes (default: nets)",
                        .choice = &settings->method,
                        .given = &settings->smooth_tuned};
}

cli_option nook_ao_range_option(scene_settings *settings) {
    return (cli_option){"ao-range",
                        0,
                        "CELLS",
                        "how far smooth shapes cast shade (default: 4)",
                        .numbers = &settings->range,
                        .least = 1,
                        .most = NOOK_MAX_AO_RANGE,
                        .given = &settings->smooth_tuned};
}

cli_option nook_ao_cones_option(scene_settings *settings) {
    return (cli_option){"ao-cones",
                        0,
                        "N",
                        "cones traced from each smooth vertex (default: 8)",
                        .integers = &settings->cones,
                        .least = NOOK_MIN_AO_CONES,
                        .most = NOOK_MAX_AO_CONES,
                        .given = &settings->smooth_tuned};
}

cli_option nook_lod_option(scene_settings *settings) {
    return (cli_option){"lod",
                        0,
                        "N",
                        "the level of detail: cells are 2^N wide (default: 0)",
                        .integers = &settings->detail.level,
                        .most = NOOK_MAX_LEVEL,
                        .given = &settings->lod_given};
}

cli_option nook_detail_at_option(scene_settings *settings) {
    return (cli_option){"detail-at",
                        0,
                        "X,Y,Z",
                        "full detail here, and a level coarser each time the distance doubles",
                        .numbers = settings->detail.at,
                        .count = 3,
                        .least = -NOOK_WORLD_EXTENT,
                        .most = NOOK_WORLD_EXTENT - 1,
                        .given = &settings->detail_at_given};
}

cli_option nook_detail_radius_option(scene_settings *settings) {
    return (cli_option){"detail-radius",
                        0,
                        "CELLS",
                        "how far full detail reaches (default: 256)",
                        .numbers = &settings->detail.radius,
                        .least = 1,
                        .most = NOOK_WORLD_EXTENT};
}

nook_detail nook_scene_detail(const scene_settings *settings) {
    nook_detail detail = settings->detail;
    if (settings->detail_at_given && detail.radius == 0) detail.radius = 256;
    return detail;
}

void nook_check_detail_usage(const cli_command *command, const scene_settings *settings) {
    if (settings->detail.radius > 0 && !settings->detail_at_given)
        nook_cli_bad_usage(command, "--detail-radius needs --detail-at");
    if (settings->lod_given && settings->detail_at_given)
        nook_cli_bad_usage(command, "give --lod or --detail-at, not both");
}
