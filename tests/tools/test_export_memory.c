// The writers have no allocator hook, so the linker sends their calls of malloc here.
#include <cJSON.h>
#include <libdeflate.h>
#include <nook/export.h>

#include "support/test.h"

// The compiler takes it that malloc changes none of our variables.
static volatile size_t calls, fail_at, held;

static bool may_allocate(void) { return ++calls != fail_at; }

static void *counted(void *memory) {
    held += memory != NULL;
    return memory;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker gives these names.
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void __real_free(void *memory), __wrap_free(void *memory);

void *__wrap_malloc(size_t size) { return may_allocate() ? counted(__real_malloc(size)) : NULL; }

void *__wrap_calloc(size_t count, size_t size) {
    return may_allocate() ? counted(__real_calloc(count, size)) : NULL;
}

void __wrap_free(void *memory) {
    held -= memory != NULL;
    __real_free(memory);
}
// NOLINTEND(bugprone-reserved-identifier)

static const float corners[9] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
static const uint16_t shades[12] = {1, 2, 3};
static const nook_image image = {(const uint8_t[4]){0}, 2, 2, 1};
static const nook_triangles part = {.positions = corners,
                                    .normals = corners,
                                    .uvs = corners,
                                    .linear_colors = shades,
                                    .vertex_count = 3,
                                    .indices = (const uint32_t[]){0, 1, 2},
                                    .triangle_count = 1};
static const nook_scene scene = {
    .meshes = &(const nook_triangle_mesh){&part, 1},
    .mesh_count = 1,
    .nodes = (const nook_node[]){{"group", -1, -1, {{1}}}, {"leaf", 0, 0, {{1}}}},
    .node_count = 2,
    .materials = &(const nook_material){.transparency = 0.5f, .emission = 1},
    .material_count = 1,
    .texture = &image};

static nook_status write_png(FILE *file) { return nook_write_png(file, &image); }
static nook_status write_png16(FILE *file) { return nook_write_png16(file, shades, 3, 4); }
static nook_status write_glb(FILE *file) { return nook_write_glb(file, &scene); }
static nook_status write_obj(FILE *file) { return nook_write_obj(file, &scene, NULL); }

static void nook_test_every_allocation_of_a_writer_may_fail(void **state) {
    (void)state;
    nook_status (*const writers[])(FILE *) = {write_png, write_png16, write_glb, write_obj};
    cJSON_InitHooks(&(cJSON_Hooks){malloc, free});
    libdeflate_set_memory_allocator(malloc, free);
    FILE *file = tmpfile();
    assert_non_null(file);
    for (size_t i = 0; i < sizeof writers / sizeof *writers; i++) {
        calls = fail_at = 0;
        assert_ok(writers[i](file));
        assert_true(calls > 0 && held == 0);
        for (fail_at = calls; fail_at > 0; fail_at--) {
            calls = 0;
            assert_int_equal(writers[i](file), NOOK_ERROR_MEMORY);
            assert_int_equal(held, 0);
        }
    }
    fclose(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_every_allocation_of_a_writer_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
