# The first program as C and as C++, and an engine's plugin.
configure_file(../first_program.c first_program.cpp COPYONLY)
add_executable(first_c ../first_program.c)
add_executable(first_cpp first_program.cpp)
add_library(plugin MODULE ../first_program.c)
foreach(target first_c first_cpp plugin)
    target_link_libraries(${target} PRIVATE nook::nook)
endforeach()
