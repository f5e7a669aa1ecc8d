find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

add_library(nook_test_support STATIC support/allocator.c support/scenes.c)
target_include_directories(nook_test_support PUBLIC .)
target_compile_definitions(nook_test_support PUBLIC _POSIX_C_SOURCE=200809L)
target_link_libraries(nook_test_support PUBLIC nook::nook Threads::Threads)

# nook_add_test(NAME [LIBRARY...]) builds NAME.c in the calling folder as one cmocka suite.
function(nook_add_test name)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE nook_test_support PkgConfig::cmocka ${ARGN})
    add_test(NAME ${name} COMMAND ${name})
endfunction()

add_subdirectory(mesh)
add_subdirectory(world)
if(NOOK_BUILD_TOOLS)
    add_subdirectory(tools)
    add_subdirectory(draw)
endif()
add_subdirectory(bench)
