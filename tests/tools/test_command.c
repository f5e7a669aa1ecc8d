// The command's counts, usage, errors and care for existing files.
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/inotify.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "command.h"

static void nook_test_mesh_counts_the_scene(void **state) {
    (void)state;
    assert_int_equal(NOOK_RUN("mesh", "sample.vox", "--json", "--opaque", "--ao", "none"), 0);
    const cJSON *json = nook_printed_json();
    const int faces = 2 * 240 + 2 * 46 + 2 * 12;
    assert_json(NOOK_SAMPLE_VOXELS, json, "voxels");
    assert_json(faces, json, "faces");
    assert_json(3, json, "frames");
    const int min[] = {-20, 0, -3}, max[] = {20, 4, 3};
    for (int axis = 0; axis < 3; axis++) {
        assert_json(min[axis], json, "min/%d", axis);
        assert_json(max[axis], json, "max/%d", axis);
    }
    const int quads = nook_json_at(json, "quads")->valueint;

    // Each post's glass uncovers two faces, and AO splits quads.
    assert_int_equal(NOOK_RUN("mesh", "sample.vox", "--json"), 0);
    json = nook_printed_json();
    assert_json(faces + 4, json, "faces");
    assert_true(nook_json_at(json, "quads")->valueint > quads + 4);
    assert_int_equal(NOOK_RUN("mesh", "sample.vox", "--json", "--frame=1"), 0);
    assert_json(14, nook_printed_json(), "max/1");
}

static void nook_test_probe_shows_block_occlusion_and_light(void **state) {
    (void)state;
    assert_int_equal(NOOK_RUN("probe", "sample.vox", "--at", "-8,0,-1", "--json"), 0);
    const cJSON *json = nook_printed_json();
    assert_json(1, json, "id");
    assert_int_equal(cJSON_GetArraySize(nook_json_at(json, "faces")), 2);
    for (int i = 0; i < 4; i++) {
        const bool by_post = nook_json_at(json, "faces/+y/%d/at/0", i)->valueint == -8;
        assert_json(by_post, json, "faces/+y/%d/occlusion", i);
    }
    // Three steps from the lamp at (-9,3,-1), and under the floor, three from its edge.
    assert_int_equal(NOOK_RUN("probe", "sample.vox", "--at", "-9,5,0", "--json"), 0);
    json = nook_printed_json();
    assert_json(0, json, "id");
    assert_json(15, json, "sun");
    assert_json(12, json, "emissive");
    assert_int_equal(NOOK_RUN("probe", "sample.vox", "--at=0,-500,0", "--sun", "0.5"), 0);
    assert_true(nook_file_contains("stdout", "air; sun 12, emissive 0"));
}

// Beside a post, shade falls off gradually, and more slowly with the wider kernel.
static void nook_test_probe_shows_kernel_occlusion(void **state) {
    (void)state;
    double at_post[2] = {0}, away[2] = {0};
    for (int i = 0; i < 8; i++) {
        const char *ao = i < 4 ? "--ao=kernel3" : "--ao=kernel5";
        if (i % 4 == 0)
            assert_int_equal(NOOK_RUN("probe", "sample.vox", "--at=-8,0,-1", "--json", ao), 0);
        const cJSON *vertex = nook_json_at(nook_printed_json(), "faces/+y/%d", i % 4);
        const bool by_post = nook_json_at(vertex, "at/0")->valueint == -8;
        (by_post ? at_post : away)[i / 4] = nook_json_at(vertex, "occlusion")->valuedouble;
    }
    for (int i = 0; i < 2; i++) assert_true(0 < away[i] && away[i] < at_post[i] && at_post[i] < 1);
    assert_true(away[1] / at_post[1] > away[0] / at_post[0]);
}

static void nook_test_bad_usage_exits_with_2(void **state) {
    (void)state;
    nook_assert_error(NOOK_RUN("frob"), 2, "not a command");
    nook_assert_error(NOOK_RUN("mesh"), 2, "no input");
    nook_assert_error(NOOK_RUN("mesh", "sample.vox", "--frob"), 2, "--frob");
    nook_assert_error(NOOK_RUN("mesh", "sample.vox", "--ao", "vert"), 2, "vertex|");
    nook_assert_error(NOOK_RUN("mesh", "sample.vox", "--scale", "nan"), 2, "--scale");
    nook_assert_error(NOOK_RUN("mesh", "sample.vox", "-j", "1.5"), 2, "whole number");
    nook_assert_error(NOOK_RUN("mesh", "sample.vox", "-o", "sample.vox"), 2, ".glb or .obj");
    nook_assert_error(NOOK_RUN("mesh", "a.vox", "b.vox", "-o", "c.glb"), 2, "folder");
    nook_assert_error(NOOK_RUN("mesh", "a/c.vox", "b/c.VOX", "-o", "d/"), 2, "same output");
    nook_assert_error(NOOK_RUN("slices", "sample.vox", "-o", "d", "--layers=2,1"), 2, "lower");
    nook_assert_error(NOOK_RUN("mesh", "sample.vox", "--objects", "--light"), 2, "--objects");
    nook_assert_error(NOOK_RUN("mesh", "sample.vox", "--ao=atlas", "--palette"), 2, "--palette");
    nook_assert_error(NOOK_RUN("mesh", "sample.vox", "--ao=atlas", "--device=gpu"), 2,
                      "--device cpu");
    nook_assert_error(NOOK_RUN("probe", "sample.vox", "--ao=atlas"), 2, "kernel5");
    nook_assert_error(NOOK_RUN("slices", "sample.vox"), 2, "-o DIR");
    nook_assert_error(NOOK_RUN("probe", "sample.vox", "--at", "1,2"), 2, "X,Y,Z");
}

static void nook_test_help_has_examples(void **state) {
    (void)state;
    assert_int_equal(NOOK_RUN("--version"), 0);
    assert_true(nook_file_contains("stdout", "nook "));
    const char *const names[] = {"mesh", "slices", "probe"};
    for (int i = 0; i < 3; i++) {
        assert_int_equal(NOOK_RUN(names[i], "--help"), 0);
        assert_true(nook_file_contains("stdout", "Examples:\n  nook "));
    }
}

static void nook_test_a_bad_input_does_not_stop_the_others(void **state) {
    (void)state;
    nook_save_file("cut.vox", "VOX \x96", 5);
    const char *odd = "caf\xc3\xa9 \"1\".VOX";
    assert_int_equal(link("sample.vox", odd), 0);
    nook_assert_error(NOOK_RUN("mesh", "cut.vox", odd, "sample.vox", "-o", "all/new", "--json"), 1,
                      "cut.vox: cut short");
    assert_true(nook_file_contains("stderr", "byte 5"));
    const cJSON *json = nook_printed_json();
    assert_string_equal(nook_json_at(json, "files/0/file")->valuestring, odd);
    assert_json(NOOK_SAMPLE_VOXELS, json, "files/1/voxels");
    assert_int_equal(nook_count_files("all/new"), 2);
    nook_assert_error(NOOK_RUN("mesh", "sample.vox", "--frame", "3"), 1, "no frame 3");
    nook_assert_error(NOOK_RUN("slices", "sample.vox", "-o", "d", "--zoom=256"), 1,
                      "204 is the most");
}

static void nook_test_an_input_is_never_written_over(void **state) {
    (void)state;
    assert_int_equal(symlink("sample.vox", "link.glb"), 0);
    nook_assert_error(NOOK_RUN("mesh", "sample.vox", "-o", "link.glb"), 1, "input file");
    assert_int_equal(link("sample.vox", "model.mtl"), 0);
    assert_int_equal(NOOK_RUN("mesh", "model.mtl", "-o", "model.obj"), 0);
    assert_true(nook_file_contains("link.glb", "VOX "));
}

static void nook_test_another_models_materials_are_kept(void **state) {
    (void)state;
    assert_int_equal(NOOK_RUN("mesh", "sample.vox", "-o", "mtl/my_tree.obj", "--palette"), 0);
    for (int run = 0; run < 2; run++) {
        assert_int_equal(NOOK_RUN("mesh", "sample.vox", "-o", "mtl/my tree.obj"), 0);
        assert_true(nook_file_contains("mtl/my tree.obj", "mtllib my_tree-2.mtl\n"));
        assert_true(nook_file_contains("mtl/my_tree.mtl", "map_Kd"));
        assert_int_equal(nook_count_files("mtl"), 5);
    }
    // A model's own materials are replaced, until another model names them too.
    assert_int_equal(NOOK_RUN("mesh", "sample.vox", "-o", "mtl/my_tree.obj"), 0);
    assert_false(nook_file_contains("mtl/my_tree.mtl", "map_Kd"));
    const char other[] = "# From elsewhere\r\nmtllib a.mtl ./my_tree.mtl\r\n";
    nook_save_file("mtl/other.OBJ", other, sizeof other - 1);
    assert_int_equal(NOOK_RUN("mesh", "sample.vox", "-o", "mtl/my_tree.obj", "--palette"), 0);
    assert_false(nook_file_contains("mtl/my_tree.mtl", "map_Kd"));
    assert_true(nook_file_contains("mtl/my_tree-3.mtl", "map_Kd my_tree-3.texture.png\n"));
}

static void nook_test_outputs_follow_links_and_make_folders(void **state) {
    (void)state;
    const char tile[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n";
    nook_save_file("tile.obj", tile, sizeof tile - 1);
    const char *const runs[][4] = {
        {"mesh", "sample.vox", "a.glb", "a.glb"},     {"smooth", "sample.vox", "b.obj", "b.mtl"},
        {"slices", "sample.vox", "c", "c/sheet.png"}, {"bake", "tile.obj", "d.png", "d.png"},
#ifdef NOOK_HAS_OPENGL
        {"render", "sample.vox", "e.png", "e.png"},
#endif
    };
    assert_int_equal(mkdir("links", 0777), 0);
    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++) {
        char link_path[64], target[64], made[64];
        snprintf(link_path, sizeof link_path, "links/to_%s", runs[i][2]);
        snprintf(target, sizeof target, "../new%zu/deep/%s", i, runs[i][2]);
        snprintf(made, sizeof made, "new%zu/deep/%s", i, runs[i][3]);
        assert_int_equal(symlink(target, link_path), 0);
        assert_int_equal(NOOK_RUN(runs[i][0], runs[i][1], "-o", link_path), 0);
        assert_int_equal(access(made, F_OK), 0);
        assert_true(readlink(link_path, target, sizeof target) > 0);
    }
    assert_int_equal(symlink("loop.glb", "loop.glb"), 0);
    nook_assert_error(NOOK_RUN("mesh", "sample.vox", "-o", "loop.glb"), 1, "symbolic links");
    nook_assert_error(NOOK_RUN("mesh", "sample.vox", "-o", "tile.obj/a.glb"), 1, "Not a directory");
}

static void nook_test_json_has_the_true_name(void **state) {
    (void)state;
    const char *odd = "a\tb\n\"\\\x7f\xc2\x85\xc3\xa9.glb";
    assert_int_equal(NOOK_RUN("mesh", "sample.vox", "-o", odd, "--json"), 0);
    assert_string_equal(nook_json_at(nook_printed_json(), "output")->valuestring, odd);
    assert_int_equal(NOOK_RUN("mesh", "sample.vox", "-o", "caf\xe9.glb", "--json"), 0);
    assert_true(nook_file_contains("stdout", "\"caf\\udce9.glb\""));
}

static void nook_test_an_animation_says_which_frame_was_kept(void **state) {
    (void)state;
    assert_int_equal(NOOK_RUN("mesh", "sample.vox", "-o", "frame.glb"), 0);
    assert_true(nook_file_contains("stdout", "kept frame 0 of 0 to 2"));
    assert_int_equal(NOOK_RUN("smooth", "sample.vox", "-o", "frame.glb", "--frame=2", "--json"), 0);
    assert_json(2, nook_printed_json(), "frame");
    nook_save_m1("still.vox");
    assert_int_equal(NOOK_RUN("mesh", "still.vox", "-o", "still.glb"), 0);
    assert_false(nook_file_contains("stdout", "frame"));
}

static void nook_test_a_failed_write_leaves_the_old_file(void **state) {
    (void)state;
    assert_int_equal(mkdir("full", 0777), 0);
    nook_save_file("full/old.glb", "precious", 8);
    assert_int_equal(chmod("full/old.glb", 0640), 0);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max});
    const pid_t process = NOOK_START("mesh", "sample.vox", "-o", "full/old.glb");
    setrlimit(RLIMIT_FSIZE, &usual);
    nook_assert_error(nook_wait_command(process), 1, "full/old.glb: File too large");
    assert_true(nook_file_contains("full/old.glb", "precious"));
    assert_int_equal(nook_count_files("full"), 1);

    assert_int_equal(symlink("full/old.glb", "alias.glb"), 0);
    assert_int_equal(NOOK_RUN("mesh", "sample.vox", "-o", "alias.glb"), 0);
    assert_true(nook_file_contains("full/old.glb", "glTF"));
    struct stat replaced;
    assert_int_equal(stat("full/old.glb", &replaced), 0);
    assert_int_equal(replaced.st_mode & 0777, 0640);
}

static void nook_test_an_interrupt_leaves_the_old_files(void **state) {
    (void)state;
    static nook_vox_file file;
    nook_file_begin(&file, 150);
    nook_file_model(&file, 32, 32, 256, (uint8_t[]){0, 0, 0, 1, 31, 31, 255, 1}, 2);
    nook_save_file("tall.vox", file.bytes, file.size);
    assert_int_equal(mkdir("stopped", 0777), 0);
    nook_save_file("stopped/0000_y0.png", "precious", 8);

    const int events = inotify_init();
    assert_true(inotify_add_watch(events, "stopped", IN_CLOSE_WRITE) >= 0);
    signal(SIGINT, SIG_DFL); // A shell ignores it in what it runs in the background.
    const pid_t process = NOOK_START("slices", "tall.vox", "-o", "stopped", "--zoom=128", "-j1");
    char event[sizeof(struct inotify_event) + NAME_MAX + 1];
    assert_true(read(events, event, sizeof event) > 0); // The first slice has been written.
    close(events);
    kill(process, SIGINT);
    assert_int_equal(nook_wait_command(process), 128 + SIGINT);
    assert_true(nook_file_contains("stopped/0000_y0.png", "precious"));
    assert_int_equal(nook_count_files("stopped"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_mesh_counts_the_scene),
        cmocka_unit_test(nook_test_probe_shows_block_occlusion_and_light),
        cmocka_unit_test(nook_test_probe_shows_kernel_occlusion),
        cmocka_unit_test(nook_test_bad_usage_exits_with_2),
        cmocka_unit_test(nook_test_help_has_examples),
        cmocka_unit_test(nook_test_a_bad_input_does_not_stop_the_others),
        cmocka_unit_test(nook_test_an_input_is_never_written_over),
        cmocka_unit_test(nook_test_another_models_materials_are_kept),
        cmocka_unit_test(nook_test_outputs_follow_links_and_make_folders),
        cmocka_unit_test(nook_test_json_has_the_true_name),
        cmocka_unit_test(nook_test_an_animation_says_which_frame_was_kept),
        cmocka_unit_test(nook_test_a_failed_write_leaves_the_old_file),
        cmocka_unit_test(nook_test_an_interrupt_leaves_the_old_files),
    };
    return cmocka_run_group_tests(tests, nook_enter_scratch, nook_leave_scratch);
}
