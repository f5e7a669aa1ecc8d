# cmake -DFOLDER=FOLDER -DPROGRAMS=A;B -P pack.cmake
# Fills a folder with report.sh, its programs, and the libraries that another machine may lack.
file(REMOVE_RECURSE ${FOLDER})
file(COPY ${PROGRAMS} ${CMAKE_CURRENT_LIST_DIR}/report.sh DESTINATION ${FOLDER})
# The C library stays behind, since the GPU's driver needs that machine's own.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${PROGRAMS} RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread)\\.so")
file(COPY ${libraries} DESTINATION ${FOLDER}/lib FOLLOW_SYMLINK_CHAIN)
