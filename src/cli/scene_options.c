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

// An option offers the first few of these.
static const nook_ao ao_modes[] = {NOOK_AO_VERTEX,  NOOK_AO_NONE,  NOOK_AO_KERNEL3,
                                   NOOK_AO_KERNEL5, NOOK_AO_ATLAS, NOOK_AO_SHADER};

cli_option nook_ao_option(scene_settings *settings) {
    return (cli_option){"ao", 0, "vertex|none|kernel3|kernel5",
                        "ambient occlusion (default: vertex)", .choice = &settings->ao};
}

cli_option nook_exported_ao_option(scene_settings *settings) {
    cli_option option = nook_ao_option(settings);
    option.value = "vertex|none|kernel3|kernel5|atlas";
    return option;
}

cli_option nook_drawn_ao_option(scene_settings *settings) {
    cli_option option = nook_ao_option(settings);
    option.value = "vertex|none|kernel3|kernel5|atlas|shader";
    return option;
}

nook_ao nook_scene_ao(const scene_settings *settings) { return ao_modes[settings->ao]; }

void nook_check_ao_usage(const cli_command *command, const scene_settings *settings,
                         const cli_device *device) {
    const nook_ao ao = nook_scene_ao(settings);
    if (device->is_gpu && (ao == NOOK_AO_ATLAS || ao == NOOK_AO_SHADER))
        nook_cli_bad_usage(command, "--ao %s needs --device cpu",
                           ao == NOOK_AO_ATLAS ? "atlas" : "shader");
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
