add_library(nook_tools_support STATIC vox_file.c)
target_link_libraries(nook_tools_support PUBLIC nook::io)

nook_add_test(test_vox nook_tools_support)
nook_add_test(test_vox_refusals nook_tools_support)
