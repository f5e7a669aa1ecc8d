find_package(PkgConfig REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)

add_library(nook_host STATIC camera.c canvas.c pool.c world_detail.c world_mesh.c world_triangles.c)
target_include_directories(nook_host INTERFACE ..)
target_include_directories(nook_host SYSTEM PRIVATE ${stb_INCLUDE_DIRS})
target_compile_definitions(nook_host PUBLIC _XOPEN_SOURCE=700)
find_package(Threads REQUIRED)
target_link_libraries(nook_host PUBLIC nook::io Threads::Threads)

if(NOOK_HAS_OPENGL)
    target_sources(nook_host PRIVATE drawn_chunk.c drawn_surface.c gl_context.c gl_program.c
                   mesh_buffer.c picture.c renderer.c)
    target_include_directories(nook_host SYSTEM PUBLIC ${NOOK_EGL_INCLUDE_DIR})
    target_link_libraries(nook_host PUBLIC nook::gpu PRIVATE ${CMAKE_DL_LIBS})
    target_compile_definitions(nook_host PUBLIC NOOK_HAS_OPENGL)
endif()
