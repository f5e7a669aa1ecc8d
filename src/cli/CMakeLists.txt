find_package(PkgConfig REQUIRED)
pkg_check_modules(popt REQUIRED IMPORTED_TARGET popt)

add_library(nook_report STATIC report.c)
target_compile_definitions(nook_report PRIVATE _DEFAULT_SOURCE)
target_link_libraries(nook_report PUBLIC nook_host PkgConfig::cjson)

add_executable(nook_command arguments.c atlas.c device.c main.c mesh.c output.c probe.c render.c
                            scene.c scene_options.c slices.c)
set_target_properties(nook_command PROPERTIES OUTPUT_NAME nook EXPORT_NAME command
                                              RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_compile_definitions(nook_command PRIVATE _DEFAULT_SOURCE)
target_link_libraries(nook_command PRIVATE nook_report PkgConfig::popt)
install(TARGETS nook_command EXPORT nook-targets)

if(NOOK_HAS_OPENGL)
    target_sources(nook_command PRIVATE draw.c)
endif()

add_subdirectory(bake)
