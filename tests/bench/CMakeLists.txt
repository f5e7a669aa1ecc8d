add_library(nook_race STATIC race.c)
target_include_directories(nook_race PUBLIC .)
target_link_libraries(nook_race PUBLIC nook_test_support)

add_subdirectory(mesh)
add_subdirectory(world)
if(NOOK_BUILD_TOOLS)
    add_subdirectory(tools)
endif()
