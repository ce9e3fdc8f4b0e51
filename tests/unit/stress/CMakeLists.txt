if(WIN32)
    return()
endif()

find_package(Threads REQUIRED)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
tenon_add_plugin(owner owner.r)

# It runs before a sanitizer is ready. Its tail calls let LeakSanitizer see who really allocates,
# by which it knows the system loader's memory.
set_source_files_properties(failing_malloc.c PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")

tenon_add_unit_test(test_exhaustion SOURCES test_exhaustion.c failing_malloc.c
    LIBRARIES tenon_internals ${CMAKE_DL_LIBS})
tenon_add_unit_test(test_sharing SOURCES test_sharing.c LIBRARIES tenon Threads::Threads)

foreach(test test_exhaustion test_sharing)
    add_dependencies(${test} owner)
    target_compile_definitions(${test} PRIVATE OWNER="$<TARGET_FILE:owner>")
endforeach()

tenon_add_plugin(account account.r)
tenon_add_unit_test(test_counted SOURCES test_counted.c LIBRARIES tenon_internals Threads::Threads)
add_dependencies(test_counted account)
target_compile_definitions(test_counted PRIVATE OWNER="$<TARGET_FILE:account>")
