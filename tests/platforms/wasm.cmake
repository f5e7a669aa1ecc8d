find_program(NOOK_EM_CONFIG em-config REQUIRED)
execute_process(COMMAND ${NOOK_EM_CONFIG} EMSCRIPTEN_ROOT OUTPUT_VARIABLE emscripten
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
include(${emscripten}/cmake/Modules/Platform/Emscripten.cmake)

# The suites start threads and read files.
set(CMAKE_C_FLAGS_INIT -pthread)
set(CMAKE_EXE_LINKER_FLAGS_INIT
    "-sPTHREAD_POOL_SIZE=4 -sNODERAWFS -sEXIT_RUNTIME -sINITIAL_MEMORY=1GB")
# Emscripten 3.1.6 would pass file paths to Node's fetch(), which takes only URLs.
set(CMAKE_CROSSCOMPILING_EMULATOR node --no-experimental-fetch)
