find_package(PkgConfig REQUIRED)
pkg_check_modules(cjson REQUIRED IMPORTED_TARGET GLOBAL libcjson)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET GLOBAL libdeflate)

add_library(nook_io STATIC export.c gltf.c obj.c png.c vox.c vox_graph.c vox_place.c)
add_library(nook::io ALIAS nook_io)
set_target_properties(nook_io PROPERTIES EXPORT_NAME io)
target_link_libraries(nook_io PUBLIC nook::nook
                              PRIVATE PkgConfig::cjson PkgConfig::deflate)
install(TARGETS nook_io EXPORT nook-targets)
