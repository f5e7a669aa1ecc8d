find_package(PkgConfig REQUIRED)
pkg_check_modules(glfw IMPORTED_TARGET glfw3)
if(NOT glfw_FOUND)
    message(STATUS "The sandbox is left out: it needs GLFW 3 (libglfw3-dev)")
    return()
endif()

add_executable(sandbox blocks.c game.c jobs.c main.c panel.c player.c saves.c stream.c terrain.c
                       village.c)
set_target_properties(sandbox PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(sandbox PRIVATE nook_host PkgConfig::glfw)
target_compile_definitions(sandbox PRIVATE GLFW_INCLUDE_NONE)
