target_sources(nook PRIVATE files.c frame.c source.c)
install(DIRECTORY ./ DESTINATION ${CMAKE_INSTALL_DATADIR}/nook/shaders
        FILES_MATCHING REGEX "\\.(glsl|vert|frag|comp)$")

# nook_embed_glsl(TARGET FILE...) lets TARGET write `#include "FILE.inc"` for a string literal of
# FILE, with the files that it includes in place. FILE is named without its folder.
function(nook_embed_glsl target)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake)
    foreach(input ${ARGN})
        cmake_path(ABSOLUTE_PATH input)
        cmake_path(GET input FILENAME name)
        cmake_path(GET input PARENT_PATH folder)
        file(GLOB includable ${folder}/*.glsl ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/*.glsl)
        set(output ${CMAKE_CURRENT_BINARY_DIR}/glsl/${name}.inc)
        add_custom_command(OUTPUT ${output} DEPENDS ${input} ${includable} ${script} VERBATIM
            COMMAND ${CMAKE_COMMAND} -DINPUT=${input} -DOUTPUT=${output} -P ${script})
        target_sources(${target} PRIVATE ${output})
    endforeach()
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/glsl)
    # C promises only 4095 characters to a literal, but every compiler takes 65,535.
    target_compile_options(${target} PRIVATE
                           $<$<NOT:$<C_COMPILER_ID:MSVC>>:-Wno-overlength-strings>)
endfunction()
