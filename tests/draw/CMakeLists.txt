if(NOOK_HAS_OPENGL)
    nook_add_test(test_gl_context nook_host)
endif()
