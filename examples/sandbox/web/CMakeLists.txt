# The sandbox as one page, for Emscripten. examples/web.sh builds it.
cmake_minimum_required(VERSION 3.21)
project(nook_web_sandbox C)
get_filename_component(root ../../.. ABSOLUTE)

# These headers suit any machine, unlike those that lie beside them.
foreach(header GL/glcorearb.h libdeflate.h stb/stb_image.h)
    unset(found)
    find_file(found ${header} PATHS /usr/include /usr/local/include REQUIRED NO_CACHE
              NO_CMAKE_FIND_ROOT_PATH)
    configure_file(${found} headers/${header} COPYONLY)
endforeach()
set(NOOK_GL_INCLUDE_DIR ${PROJECT_BINARY_DIR}/headers)
set(NOOK_OPENGL ON)
add_subdirectory(${root} nook)

set(game blocks.c game.c player.c saves.c stream.c terrain.c village.c)
set(nook host/camera.c host/drawn_chunk.c host/gl_program.c host/mesh_buffer.c host/renderer.c
         io/vox.c io/vox_graph.c io/vox_place.c)
list(TRANSFORM game PREPEND ../)
list(TRANSFORM nook PREPEND ${root}/src/)
add_executable(index inflate.c jobs.c main.c ${game} ${nook})
get_directory_property(nook_options DIRECTORY ${root} COMPILE_OPTIONS)
target_compile_options(index PRIVATE ${nook_options})
target_compile_definitions(index PRIVATE _XOPEN_SOURCE=700 GLFW_INCLUDE_NONE)
target_include_directories(index PRIVATE ${root}/src)
target_include_directories(index SYSTEM PRIVATE ${NOOK_GL_INCLUDE_DIR})
target_link_libraries(index PRIVATE nook::gpu)

set(page ${PROJECT_SOURCE_DIR}/page.html)
set_target_properties(index PROPERTIES SUFFIX .html LINK_DEPENDS ${page})
target_link_options(index PRIVATE --shell-file ${page} -sSINGLE_FILE -sMINIFY_HTML=0
    -sENVIRONMENT=web -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sALLOW_MEMORY_GROWTH
    -sINITIAL_MEMORY=64MB -sTOTAL_STACK=4MB -sEXPORTED_RUNTIME_METHODS=ccall,FS)
