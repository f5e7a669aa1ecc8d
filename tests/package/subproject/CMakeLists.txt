# A user's project that fetches Nook from the git URL in `url`, and checks that it keeps to itself.
cmake_minimum_required(VERSION 3.21)
project(subproject C CXX)

# Fast math reaches Nook in each way that a game passes it on, and the programs link with it.
add_compile_options(-Ofast)
add_link_options(-ffast-math)
add_library(game_options INTERFACE)
target_compile_options(game_options INTERFACE -ffast-math)
link_libraries(game_options)

include(FetchContent)
FetchContent_Declare(nook GIT_REPOSITORY ${url} GIT_TAG main)
FetchContent_MakeAvailable(nook)
include(../programs.cmake)
add_executable(fast_math fast_math.c)
target_link_libraries(fast_math PRIVATE nook::nook)

get_property(found GLOBAL PROPERTY PACKAGES_FOUND)
get_property(not_found GLOBAL PROPERTY PACKAGES_NOT_FOUND)
list(REMOVE_ITEM found Git) # FetchContent's own.
if(found OR not_found)
    message(FATAL_ERROR "Nook looked for packages: ${found} ${not_found}")
endif()
if(CMAKE_BUILD_TYPE OR DEFINED CMAKE_INSTALL_LIBDIR OR TARGET nook::io OR TARGET nook::gpu)
    message(FATAL_ERROR "Nook changed its parent's settings, or built more than its core")
endif()
