include(${CMAKE_CURRENT_LIST_DIR}/aarch64.cmake)
set(CMAKE_C_COMPILER clang-19)
set(CMAKE_C_COMPILER_TARGET aarch64-linux-gnu)
# As games are often built. Linking with it also makes each suite start with flush-to-zero on.
set(CMAKE_C_FLAGS_INIT -ffast-math)
