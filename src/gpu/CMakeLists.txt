add_library(nook_gpu STATIC device.c objects.c program.c)
add_library(nook::gpu ALIAS nook_gpu)
set_target_properties(nook_gpu PROPERTIES EXPORT_NAME gpu)
target_include_directories(nook_gpu SYSTEM PRIVATE ${NOOK_GL_INCLUDE_DIR})
target_link_libraries(nook_gpu PUBLIC nook::nook)
install(TARGETS nook_gpu EXPORT nook-targets)

target_sources(nook_gpu PRIVATE mesh_blocks.c mesh_brick.c mesh_dispatch.c mesh_read.c mesh_slots.c
                                mesh_upload.c mesher.c)
nook_embed_glsl(nook_gpu ../shaders/compute/mesh.comp ../shaders/compute/mesh_repack.comp)

target_sources(nook_gpu PRIVATE surface_round_trip.c surfacer.c)
nook_embed_glsl(nook_gpu ../shaders/compute/surface_nets.comp ../shaders/compute/surface_shade.comp)

target_sources(nook_gpu PRIVATE bake.c bake_maps.c)
nook_embed_glsl(nook_gpu ../shaders/compute/bake_depth.vert ../shaders/compute/bake_depth.frag
                ../shaders/compute/bake_gather.comp)
