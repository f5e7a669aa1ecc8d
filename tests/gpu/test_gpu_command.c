// nook mesh --device gpu.
#include "tools/command.h"

static double printed(const char *key) {
    return cJSON_GetNumberValue(nook_json_at(nook_printed_json(), "%s", key));
}

static void assert_as_on_the_cpu(const char *file, const char *option) {
    assert_int_equal(NOOK_RUN("mesh", file, option, "--json", "-o", "cpu.glb"), 0);
    const double faces = printed("faces"), quads = printed("quads");
    assert_null(nook_json_at(nook_printed_json(), "gpu"));
    assert_int_equal(NOOK_RUN("mesh", file, option, "--json", "-o", "gpu.glb", "--device", "gpu"),
                     0);
    assert_true(cJSON_IsString(nook_json_at(nook_printed_json(), "gpu")));
    assert_true(printed("faces") == faces && printed("quads") <= 1.05 * quads);
    const nook_surface cpu = nook_surface_of_glb("cpu.glb"), gpu = nook_surface_of_glb("gpu.glb");
    assert_true(fabs(gpu.area - cpu.area) < 1e-3 && fabs(gpu.volume - cpu.volume) < 1e-3);
}

static void test_exports_have_the_cpus_surface(void **state) {
    (void)state;
    assert_as_on_the_cpu("sample.vox", "--light");
    assert_as_on_the_cpu("sample.vox", "--objects");
    assert_as_on_the_cpu("sample.vox", "--lod=1");
    assert_as_on_the_cpu("sample.vox", "--detail-at=280,0,0");
}

// 72 chunks are more than one batch, and 512 lone voxels each are more quads than it first holds.
static void test_a_scene_of_several_crowded_batches(void **state) {
    (void)state;
    static uint8_t voxels[48 * 48 * 16][4];
    static nook_vox_file file;
    for (int i = 0; i < 48 * 48 * 16; i++) {
        const uint8_t voxel[] = {(uint8_t)(i % 48 * 4), (uint8_t)(i / 48 % 48 * 4),
                                 (uint8_t)(i / (48 * 48) * 4), 1};
        memcpy(voxels[i], voxel, sizeof voxel);
    }
    nook_file_begin(&file, 150);
    nook_file_model(&file, 192, 192, 64, voxels, sizeof voxels / sizeof *voxels);
    nook_save_file("dots.vox", file.bytes, file.size);
    assert_int_equal(NOOK_RUN("mesh", "dots.vox", "--json", "--device", "gpu"), 0);
    assert_true(printed("quads") == 6.0 * 48 * 48 * 16);
}

static void assert_refused_with(const char *variable, const char *value, const char *cause) {
    setenv(variable, value, 1);
    const int files = nook_count_files(".");
    const int on_gpu = NOOK_RUN("mesh", "sample.vox", "--device", "gpu", "-o", "no.glb");
    const bool named = nook_file_contains("stderr", cause);
    const int on_cpu = NOOK_RUN("mesh", "sample.vox", "--device", "cpu");
    unsetenv(variable);
    assert_true(on_gpu == 1 && named && on_cpu == 0);
    assert_int_equal(nook_count_files("."), files);
}

static void test_no_gpu_is_an_error_and_not_a_fallback(void **state) {
    (void)state;
    assert_int_equal(NOOK_RUN("mesh", "sample.vox", "--device", "gpu"), 0);
    if (nook_file_contains("stdout", "llvmpipe"))
        assert_refused_with("MESA_GL_VERSION_OVERRIDE", "4.1", "OpenGL 4.3");
    assert_refused_with("__EGL_VENDOR_LIBRARY_FILENAMES", "none.json", "Install");
    assert_int_equal(
        NOOK_RUN("render", "sample.vox", "--device", "gpu", "--ao", "shader", "-o", "no.png"), 2);
    assert_true(nook_file_contains("stderr", "needs --device cpu"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_exports_have_the_cpus_surface),
        cmocka_unit_test(test_a_scene_of_several_crowded_batches),
        cmocka_unit_test(test_no_gpu_is_an_error_and_not_a_fallback),
    };
    return cmocka_run_group_tests(tests, nook_enter_scratch, nook_leave_scratch);
}
