#include "gl.h"

nook_gl_table nook_gl;
