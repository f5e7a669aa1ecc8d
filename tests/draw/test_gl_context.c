#include "host/gl.h"
#include "host/gl_context.h"
#include "support/test.h"

static void test_a_context_opens_again_after_closing(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        nook_gl_context context;
        assert_null(nook_gl_open(&context));
        assert_true(strlen(context.renderer) > 0);
        GLint profile = 0;
        nook_gl.GetIntegerv(GL_CONTEXT_PROFILE_MASK, &profile);
        assert_int_equal(profile, GL_CONTEXT_CORE_PROFILE_BIT);
        nook_gl_close(&context);
        assert_null(nook_gl.GetString(GL_RENDERER));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_a_context_opens_again_after_closing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
