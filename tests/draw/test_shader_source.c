// The shaders as strings and as files, and whether glslang takes them in every dialect.
#include <glob.h>
#include <stdio.h>

#include "tools/command.h"

static char text[NOOK_MAX_SHADER_SIZE];

static const char *name_of(const char *path) { return strrchr(path, '/') + 1; }

static void run(const char *command) {
    char line[1024];
    snprintf(line, sizeof line, "%s >log || { grep -B1 ERROR log; false; }", command);
    assert_int_equal(system(line), 0);
}

// Writes both stages of NAME, as FILE.vert and FILE.frag.
static void save_program(const char *name, const nook_shader_options *options, int file) {
    for (int stage = 0; stage < 2; stage++) {
        char from[64], to[64];
        snprintf(from, sizeof from, "%.*s.%s", (int)strcspn(name, "."), name,
                 stage ? "frag" : "vert");
        snprintf(to, sizeof to, "%d.%s", file, stage ? "frag" : "vert");
        assert_ok(nook_shader_source(from, options, text, sizeof text));
        nook_save_file(to, text, strlen(text));
    }
}

// If this fails, run `cmake -P src/shaders/embed.cmake`.
static void test_the_strings_are_the_files(void **state) {
    (void)state;
    glob_t found;
    assert_int_equal(glob(NOOK_SHADER_DIR "/*.[gvf][ler][sra][ltg]", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *embedded = nook_shader_file(name_of(found.gl_pathv[i]));
        assert_non_null(embedded);
        nook_save_file("embedded", embedded, strlen(embedded));
        nook_assert_same_files("embedded", found.gl_pathv[i]);
    }
    globfree(&found);
}

// The digits of `form` choose every macro.
enum { FORMS = 4 * 2 * 2 * 3 * 2 * 3 };

static nook_shader_options options_of(nook_dialect dialect, int form) {
    static const nook_ao modes[] = {NOOK_AO_VERTEX, NOOK_AO_ATLAS, NOOK_AO_SHADER, NOOK_AO_KERNEL3};
    const nook_ao ao = modes[form % 4];
    return (nook_shader_options){
        .dialect = dialect,
        .ao = ao,
        .format = ao == NOOK_AO_SHADER || form / 4 % 2 ? NOOK_FORMAT_RECORDS : NOOK_FORMAT_VERTICES,
        .lighting = (nook_lighting)(form / 8 % 2),
        .layer = (nook_layer)(form / 16 % 3),
        .fetch = dialect == NOOK_GLSL_ES_300 ? NOOK_FETCH_INSTANCED : (nook_fetch)(form / 96),
        .shapes = form / 48 % 2,
        .encode_srgb = form % 5 == 0,
        .levels = form % 7 < 4,
        .drops = form % 13 < 7,
        .lamps = form % 17 < 9 && ao != NOOK_AO_ATLAS && ao != NOOK_AO_SHADER,
        .colors = form % 23 < 12,
        .one_buffer = dialect != NOOK_GLSL_ES_300 && form >= 96 && form % 11 < 6};
}

static void test_every_form_compiles_as_glsl_330_and_es_300(void **state) {
    (void)state;
    for (int form = 0; form < FORMS + FORMS / 3; form++) {
        const nook_shader_options options =
            options_of(form < FORMS ? NOOK_GLSL_330 : NOOK_GLSL_ES_300, form % FORMS);
        save_program("block", &options, form);
    }
    run("glslangValidator [0-9]*.vert [0-9]*.frag");
}

// Each takes a run of its own. This stride meets every value of every digit.
static void test_forms_link_as_vulkan_glsl(void **state) {
    (void)state;
    for (int form = 0; form < FORMS; form += 19) {
        const nook_shader_options options = options_of(NOOK_GLSL_VULKAN, form);
        save_program("block", &options, 0);
        run("glslangValidator -V -l 0.vert 0.frag");
    }
}

static void test_every_program_links_in_every_dialect(void **state) {
    (void)state;
    glob_t found;
    assert_int_equal(glob(NOOK_SHADER_DIR "/*.vert", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        for (nook_dialect dialect = 0; dialect <= NOOK_GLSL_VULKAN; dialect++) {
            save_program(name_of(found.gl_pathv[i]), &(nook_shader_options){.dialect = dialect}, 0);
            run(dialect == NOOK_GLSL_VULKAN ? "glslangValidator -V -l 0.vert 0.frag"
                                            : "glslangValidator -l 0.vert 0.frag");
        }
    globfree(&found);
}

static void test_an_engine_can_include_the_files(void **state) {
    (void)state;
    const char *own = "#version 450\n"
                      "#extension GL_GOOGLE_include_directive : require\n"
                      "#define NOOK_RECORDS\n"
                      "#include \"volume.glsl\"\n"
                      "#include \"block.vert\"\n";
    nook_save_file("own.vert", own, strlen(own));
    run("glslangValidator -V '-I" NOOK_SHADER_DIR "' own.vert");
}

static void test_bad_requests_are_refused(void **state) {
    (void)state;
    const nook_shader_options bad[] = {{.dialect = NOOK_GLSL_ES_300, .fetch = NOOK_FETCH_INDEXED},
                                       {.ao = NOOK_AO_SHADER, .format = NOOK_FORMAT_VERTICES},
                                       {.ao = NOOK_AO_COUNT},
                                       {.one_buffer = true},
                                       {.dialect = (nook_dialect)-1},
                                       {.layer = NOOK_LAYER_COUNT}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        assert_int_equal(nook_shader_source("block.vert", &bad[i], text, sizeof text),
                         NOOK_ERROR_VALUE);
    assert_int_equal(nook_shader_source("block", NULL, text, sizeof text), NOOK_ERROR_VALUE);
    assert_int_equal(nook_shader_source(NULL, NULL, text, sizeof text), NOOK_ERROR_ARGUMENT);
    const nook_shader_options no_room = {.ao = NOOK_AO_ATLAS, .lamps = true};
    assert_int_equal(nook_shader_source("block.vert", &no_room, text, sizeof text),
                     NOOK_ERROR_NO_COLOR);
    assert_null(nook_shader_file("block"));
    assert_null(nook_shader_file(NULL));

    assert_ok(nook_shader_source("block.frag", NULL, text, sizeof text));
    const size_t size = strlen(text) + 1;
    char *last = text + sizeof text - size; // Where ASan sees one byte too many.
    assert_ok(nook_shader_source("block.frag", NULL, last, size));
    assert_int_equal(nook_shader_source("block.frag", NULL, last + 1, size - 1),
                     NOOK_ERROR_BUFFER_SIZE);
    assert_string_equal(last + 1, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_strings_are_the_files),
        cmocka_unit_test(test_every_form_compiles_as_glsl_330_and_es_300),
        cmocka_unit_test(test_forms_link_as_vulkan_glsl),
        cmocka_unit_test(test_every_program_links_in_every_dialect),
        cmocka_unit_test(test_an_engine_can_include_the_files),
        cmocka_unit_test(test_bad_requests_are_refused)};
    return cmocka_run_group_tests(tests, nook_enter_scratch, nook_leave_scratch);
}
