find_package(Threads REQUIRED)

# nook_add_example(NAME LIBRARY...) builds NAME.c as one program.
function(nook_add_example name)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

nook_add_example(first_program nook::nook)
nook_add_example(worker_thread nook::nook Threads::Threads)
nook_add_example(engine_arrays nook::nook)
nook_add_example(frame_loop nook::nook Threads::Threads)
nook_add_example(png_dump nook::io)
nook_add_example(island m)
nook_add_example(overview nook_host)
if(NOOK_HAS_OPENGL)
    nook_add_example(gpu_world nook_host)
    add_subdirectory(sandbox)
endif()
