add_library(nook_io STATIC list.c vox.c vox_cursor.c vox_graph.c vox_material.c vox_model.c
                           vox_node.c vox_place.c)
add_library(nook::io ALIAS nook_io)
set_target_properties(nook_io PROPERTIES EXPORT_NAME io)
target_link_libraries(nook_io PUBLIC nook::nook)
install(TARGETS nook_io EXPORT nook-targets)
