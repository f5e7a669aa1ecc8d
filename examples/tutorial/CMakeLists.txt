# Unlike the rest, it links against OpenGL, so that its calls read as an engine's do.
find_package(PkgConfig REQUIRED)
pkg_check_modules(opengl QUIET IMPORTED_TARGET egl gl)
if(opengl_FOUND)
    add_executable(tutorial main.c engine.c)
    target_link_libraries(tutorial PRIVATE nook::io PkgConfig::opengl Threads::Threads)
    target_compile_definitions(tutorial PRIVATE SHADER_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
endif()
