#include "gl_context.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <string.h>

#include "gl.h"

enum { MAX_DEVICES = 16 };

nook_gl_table nook_gl;

// EGL 1.5 gives out its own functions too.
#define EGL(name) ((__typeof__(&egl##name))context->load("egl" #name))

static bool open_display(nook_gl_context *context, EGLenum platform, void *device) {
    EGLDisplay display = EGL(GetPlatformDisplay)(platform, device, NULL);
    if (!display || !EGL(Initialize)(display, NULL, NULL)) return false;
    context->display = display;
    // Some drivers give exactly the version asked for. Compute shaders need 4.3, and drawing 3.3.
    for (EGLint major = 4; major >= 3 && !context->handle && EGL(BindAPI)(EGL_OPENGL_API);
         major--) {
        const EGLint wanted[] = {EGL_CONTEXT_MAJOR_VERSION, major, EGL_CONTEXT_MINOR_VERSION, 3,
                                 EGL_NONE};
        context->handle = EGL(CreateContext)(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted);
    }
    if (context->handle && EGL(MakeCurrent)(display, NULL, NULL, context->handle)) return true;
    nook_gl_close(context);
    return false;
}

static bool open_gpu(nook_gl_context *context) {
    const PFNEGLQUERYDEVICESEXTPROC list =
        (PFNEGLQUERYDEVICESEXTPROC)context->load("eglQueryDevicesEXT");
    const PFNEGLQUERYDEVICESTRINGEXTPROC describe =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)context->load("eglQueryDeviceStringEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!list || !describe || !list(MAX_DEVICES, devices, &count)) return false;
    for (EGLint i = 0; i < count; i++) {
        const char *extensions = describe(devices[i], EGL_EXTENSIONS);
        if (extensions && strstr(extensions, "EGL_MESA_device_software")) continue;
        if (open_display(context, EGL_PLATFORM_DEVICE_EXT, devices[i])) return true;
    }
    return false;
}

const char *nook_gl_open(nook_gl_context *context) {
    *context = (nook_gl_context){0};
    // Never closed: drivers leave threads and exit handlers behind.
    void *library = dlopen("libEGL.so.1", RTLD_LAZY);
    if (library) *(void **)&context->load = dlsym(library, "eglGetProcAddress");
    if (!context->load || !EGL(GetPlatformDisplay))
        return "EGL 1.5 was not found. Install libegl1, and your GPU's driver or libegl-mesa0 and "
               "libgl1-mesa-dri (Debian's names)";
    if (!open_gpu(context) && !open_display(context, EGL_PLATFORM_SURFACELESS_MESA, NULL))
        return "no driver gives OpenGL 3.3 without a window. Install your GPU's, or libegl-mesa0 "
               "and libgl1-mesa-dri (Debian's names), which need no GPU";
    fill_gl_table(context->load, &nook_gl);
    context->renderer = (const char *)nook_gl.GetString(GL_RENDERER);
    return NULL;
}

// The display stays initialized: every context in the process shares it.
void nook_gl_close(nook_gl_context *context) {
    if (!context->display) return;
    EGL(MakeCurrent)(context->display, NULL, NULL, NULL);
    if (context->handle) EGL(DestroyContext)(context->display, context->handle);
    *context = (nook_gl_context){.load = context->load};
}
