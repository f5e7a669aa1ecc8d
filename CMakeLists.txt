cmake_minimum_required(VERSION 3.21)
project(nook VERSION 0.1.0 DESCRIPTION "Voxel meshing with baked ambient occlusion" LANGUAGES C)

option(NOOK_BUILD_TOOLS "Build nook::io, the command and the examples" ${PROJECT_IS_TOP_LEVEL})
option(NOOK_BUILD_TESTS "Build the tests and benchmarks" OFF)
option(NOOK_OPENGL "Build nook::gpu and the renderer, if GL's headers are found" ${NOOK_BUILD_TOOLS})
option(NOOK_STRICT "Turn on strict warnings, as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(NOT MSVC)
    # Fused multiply-adds would make float results differ between machines.
    add_compile_options(-ffp-contract=off)
endif()
if(NOOK_STRICT)
    add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes
                        -Wmissing-prototypes -Wcast-qual -Wundef -Wvla -Werror)
endif()

# Only headers are needed: OpenGL's libraries are opened at run time.
find_path(NOOK_GL_INCLUDE_DIR GL/glcorearb.h)
find_path(NOOK_EGL_INCLUDE_DIR EGL/egl.h)
if(NOOK_OPENGL AND NOOK_GL_INCLUDE_DIR AND (NOOK_EGL_INCLUDE_DIR OR NOT NOOK_BUILD_TOOLS))
    set(NOOK_HAS_OPENGL ON)
endif()

add_subdirectory(src)
if(NOOK_BUILD_TOOLS)
    add_subdirectory(examples)
endif()
if(NOOK_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
