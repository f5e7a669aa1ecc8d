# Only Khronos's header is needed: the functions come from the caller's loader.
find_path(NOOK_GL_INCLUDE_DIR GL/glcorearb.h REQUIRED)

add_library(nook_gpu STATIC device.c objects.c program.c)
add_library(nook::gpu ALIAS nook_gpu)
set_target_properties(nook_gpu PROPERTIES EXPORT_NAME gpu)
target_include_directories(nook_gpu SYSTEM PRIVATE ${NOOK_GL_INCLUDE_DIR})
target_link_libraries(nook_gpu PUBLIC nook::nook)
install(TARGETS nook_gpu EXPORT nook-targets)
