add_library(nook STATIC)
add_library(nook::nook ALIAS nook)
target_include_directories(nook PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                       $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
if(NOT MSVC)
    target_link_libraries(nook PUBLIC m)
endif()

add_subdirectory(base)
add_subdirectory(block)
add_subdirectory(world)
add_subdirectory(light)
add_subdirectory(mesh)
if(NOOK_BUILD_TOOLS)
    add_subdirectory(io)
endif()

install(TARGETS nook EXPORT nook-targets)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/nook TYPE INCLUDE)
