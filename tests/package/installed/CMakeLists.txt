# A user's project that finds the installed package.
cmake_minimum_required(VERSION 3.21)
project(installed C CXX)

find_package(nook 0.2 REQUIRED COMPONENTS ${components})
include(../programs.cmake)
if(NOT EXISTS ${nook_SHADER_DIR}/block.vert)
    message(FATAL_ERROR "No shaders in ${nook_SHADER_DIR}")
endif()

if(io IN_LIST components)
    add_executable(png_dump ../png_dump.c)
    target_link_libraries(png_dump PRIVATE nook::io)
endif()
