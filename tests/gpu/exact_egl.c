// A libEGL.so.1 that wraps the system's, and whose contexts claim just the version that was asked
// for, as NVIDIA's do. It refuses a major version above NOOK_TEST_GL_MAJOR.
#define EGL_NO_X11
#include <EGL/egl.h>
#include <GL/glcorearb.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

typedef __eglMustCastToProperFunctionPointerType function;

static GLubyte claimed[] = "1.0";

static function find_real(const char *name) {
    PFNEGLGETPROCADDRESSPROC find;
    *(void **)&find = dlsym(dlopen(NOOK_REAL_EGL, RTLD_LAZY), "eglGetProcAddress");
    return find(name);
}

static EGLContext EGLAPIENTRY create_exactly(EGLDisplay display, EGLConfig config, EGLContext share,
                                             const EGLint *attributes) {
    for (int i = 0; attributes[i] != EGL_NONE; i += 2) {
        const GLubyte digit = (GLubyte)('0' + attributes[i + 1]);
        if (attributes[i] == EGL_CONTEXT_MAJOR_VERSION) claimed[0] = digit;
        if (attributes[i] == EGL_CONTEXT_MINOR_VERSION) claimed[2] = digit;
    }
    const char *highest = getenv("NOOK_TEST_GL_MAJOR");
    if (highest && claimed[0] > *highest) return EGL_NO_CONTEXT;
    return ((PFNEGLCREATECONTEXTPROC)find_real("eglCreateContext"))(display, config, share,
                                                                    attributes);
}

static const GLubyte *APIENTRY claim_version(GLenum name) {
    const GLubyte *real = ((PFNGLGETSTRINGPROC)find_real("glGetString"))(name);
    return real && name == GL_VERSION ? claimed : real;
}

function EGLAPIENTRY eglGetProcAddress(const char *name) {
    if (!strcmp(name, "eglCreateContext")) return (function)create_exactly;
    return strcmp(name, "glGetString") ? find_real(name) : (function)claim_version;
}
