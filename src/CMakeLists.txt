add_library(nook STATIC)
add_library(nook::nook ALIAS nook)
target_include_directories(nook PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                       $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
if(NOT WIN32)
    target_link_libraries(nook PUBLIC m)
endif()

# A module with kernels adds these to its sources. Each is empty on the other sets' machines.
set(kernel_files kernel_portable.c kernel_sse2.c kernel_avx2.c kernel_avx512.c kernel_neon.c
                 kernel_wasm128.c)

add_subdirectory(base)
add_subdirectory(block)
add_subdirectory(world)
add_subdirectory(light)
add_subdirectory(mesh)
add_subdirectory(lod)
add_subdirectory(triangles)
add_subdirectory(slice)
add_subdirectory(surface)
add_subdirectory(bake)
add_subdirectory(unwrap)
add_subdirectory(shaders)
if(NOOK_HAS_OPENGL)
    add_subdirectory(gpu)
endif()
if(NOOK_BUILD_TOOLS)
    add_subdirectory(io)
    add_subdirectory(host)
    add_subdirectory(cli)
endif()

# A file's own options come last, so they also outrank those that a parent puts on our targets.
file(GLOB_RECURSE sources *.c)
foreach(library nook nook_io nook_gpu)
    if(TARGET ${library})
        set_property(SOURCE ${sources} TARGET_DIRECTORY ${library}
                     APPEND PROPERTY COMPILE_OPTIONS ${exact_math})
    endif()
endforeach()

install(TARGETS nook EXPORT nook-targets)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/nook TYPE INCLUDE)
if(NOOK_INSTALL)
    add_subdirectory(package)
endif()
