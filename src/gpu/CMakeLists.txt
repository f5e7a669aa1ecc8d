add_library(nook_gpu STATIC bake.c bake_state.c device.c mesh_blocks.c mesh_dispatch.c
                            mesh_slots.c mesh_upload.c mesher.c surface_round_trip.c surfacer.c)
add_library(nook::gpu ALIAS nook_gpu)
set_target_properties(nook_gpu PROPERTIES EXPORT_NAME gpu)
target_include_directories(nook_gpu SYSTEM PRIVATE ${NOOK_GL_INCLUDE_DIR})
target_link_libraries(nook_gpu PUBLIC nook::nook)
install(TARGETS nook_gpu EXPORT nook-targets)

nook_embed_glsl(nook_gpu ../shaders/compute/mesh.comp ../shaders/compute/mesh_repack.comp)
nook_embed_glsl(nook_gpu ../shaders/compute/surface_nets.comp ../shaders/compute/surface_shade.comp)
nook_embed_glsl(nook_gpu ../shaders/compute/bake_depth.vert ../shaders/compute/bake_depth.frag
                ../shaders/compute/bake_gather.comp)
