cmake_minimum_required(VERSION 3.21)

# The version is written only in the header.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/nook/base.h)
file(STRINGS include/nook/base.h version REGEX "^#define NOOK_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM version REPLACE "[^0-9]" "")
list(JOIN version . version)
project(nook VERSION ${version} DESCRIPTION "Voxel meshing with baked ambient occlusion" LANGUAGES C)

option(NOOK_BUILD_TOOLS "Build nook::io, the command and the examples" ${PROJECT_IS_TOP_LEVEL})
option(NOOK_BUILD_TESTS "Build the tests and benchmarks" OFF)
option(NOOK_OPENGL "Build nook::gpu and the renderer, if GL's headers are found" ${NOOK_BUILD_TOOLS})
option(NOOK_STRICT "Turn on strict warnings, as errors" OFF)
include(CMakeDependentOption)
cmake_dependent_option(NOOK_INSTALL "Install Nook with its parent" OFF "NOT PROJECT_IS_TOP_LEVEL" ON)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(NOOK_INSTALL)
    include(GNUInstallDirs)
else()
    # The parent then installs nothing of ours, and builds only what it links.
    set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Under a parent that has chosen no build type, the kernels would be many times slower.
if(NOT MSVC AND NOT CMAKE_C_FLAGS MATCHES "(^| )-O")
    add_compile_options($<$<CONFIG:>:-O2>)
endif()

# A parent's fast math would remove the checks for NaN, and fused multiply-adds would make results
# differ between machines. GCC's -Ofast also allows stores that race with other threads.
if(MSVC)
    set(exact_math /fp:precise $<$<C_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
else()
    set(exact_math -fno-fast-math -ffp-contract=off)
    # Only under a parent: clang's tools read our own builds' flags, and refuse this one.
    if(NOT PROJECT_IS_TOP_LEVEL AND CMAKE_C_COMPILER_ID STREQUAL GNU AND
       CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 10)
        list(APPEND exact_math -fno-allow-store-data-races)
    endif()
endif()
add_compile_options(${exact_math})

if(NOOK_STRICT)
    add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes
                        -Wmissing-prototypes -Wcast-qual -Wundef -Wvla -Werror
                        $<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-enum-float-conversion>)
endif()

if(EMSCRIPTEN)
    option(NOOK_WASM_SIMD "Use WebAssembly SIMD" ON)
    add_compile_options($<$<BOOL:${NOOK_WASM_SIMD}>:-msimd128>)
elseif(WIN32 AND CMAKE_C_COMPILER_ID STREQUAL GNU)
    # See avx_is_safe in src/base/cpu.c.
    include(CheckCCompilerFlag)
    check_c_compiler_flag(-Wa,-muse-unaligned-vector-move NOOK_UNALIGNED_MOVES)
    if(NOOK_UNALIGNED_MOVES)
        add_compile_options(-Wa,-muse-unaligned-vector-move -DNOOK_UNALIGNED_MOVES)
    endif()
endif()

# Only headers are needed: OpenGL's libraries are opened at run time.
if(NOOK_OPENGL)
    find_path(NOOK_GL_INCLUDE_DIR GL/glcorearb.h)
    find_path(NOOK_EGL_INCLUDE_DIR EGL/egl.h)
    if(NOOK_GL_INCLUDE_DIR AND (NOOK_EGL_INCLUDE_DIR OR NOT NOOK_BUILD_TOOLS))
        set(NOOK_HAS_OPENGL ON)
    endif()
endif()

add_subdirectory(src)
if(NOOK_BUILD_TOOLS)
    add_subdirectory(examples)
endif()
if(NOOK_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
