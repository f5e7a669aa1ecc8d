// The command on a driver that gives exactly the OpenGL version asked for: see exact_egl.c.
#include "bake/files.h"

static void test_every_gpu_path_gets_its_version(void **state) {
    (void)state;
    nook_save_text("b2.obj", nook_b2_obj);
    nook_save_m1("m1.vox");
    assert_int_equal(NOOK_RUN("mesh", "m1.vox", "--device", "gpu"), 0);
    assert_int_equal(NOOK_RUN("smooth", "m1.vox", "-o", "m1.glb", "--device", "gpu"), 0);
    assert_int_equal(
        NOOK_RUN("render", "m1.vox", "-o", "m1.png", "--size", "64,64", "--device", "gpu"), 0);
    assert_int_equal(NOOK_BAKE("b2.obj", "ao.png", "--device", "gpu"), 0);
}

static void test_a_driver_with_only_3_3_still_draws(void **state) {
    (void)state;
    assert_int_equal(NOOK_RUN("render", "m1.vox", "-o", "new.png", "--size", "64,64"), 0);
    setenv("NOOK_TEST_GL_MAJOR", "3", 1);
    nook_assert_error(NOOK_RUN("mesh", "m1.vox", "--device", "gpu"), 1, "OpenGL 4.3");
    setenv("MESA_GL_VERSION_OVERRIDE", "3.3", 1);
    setenv("MESA_GLSL_VERSION_OVERRIDE", "330", 1);
    assert_int_equal(NOOK_RUN("render", "m1.vox", "-o", "old.png", "--size", "64,64"), 0);
    nook_assert_same_files("old.png", "new.png");
    assert_int_equal(NOOK_RUN("render", "b2.obj", "-o", "b2.png", "--size", "64,64"), 0);
}

int main(void) {
    setenv("LD_LIBRARY_PATH", NOOK_EXACT_EGL_FOLDER, 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_gpu_path_gets_its_version),
        cmocka_unit_test(test_a_driver_with_only_3_3_still_draws),
    };
    return cmocka_run_group_tests(tests, nook_enter_scratch, nook_leave_scratch);
}
