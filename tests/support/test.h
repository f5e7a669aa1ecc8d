// What every suite includes.
#ifndef NOOK_TESTS_TEST_H
#define NOOK_TESTS_TEST_H

#include <nook/nook.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define assert_ok(call) assert_int_equal(call, NOOK_OK)

#endif
