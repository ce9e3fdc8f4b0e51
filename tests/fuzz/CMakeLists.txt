# The fuzz targets. scripts/fuzz builds them with libFuzzer. Any other build gives them a main()
# that replays files, so that the tests run them on their seeds and on what they have found.

add_library(fuzz_scratch OBJECT scratch.c)
target_link_libraries(fuzz_scratch PUBLIC tenon_support tenon_platform)
target_link_options(fuzz_scratch INTERFACE
    LINKER:--wrap=platform_open,--wrap=platform_file_status,--wrap=platform_run)

add_library(fuzz_words OBJECT words.c)

function(add_fuzz_target name source)
    add_executable(fuzz_${name} ${source})
    target_link_libraries(fuzz_${name} PRIVATE fuzz_scratch ${ARGN})
    set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    if(TENON_SANITIZE MATCHES fuzzer)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(fuzz_${name} PRIVATE replay.c)
    endif()
endfunction()

add_fuzz_target(rtl rtl.c fuzz_words tenon_rtt)
add_fuzz_target(libraries libraries.c fuzz_words tenon_rtt)
add_fuzz_target(prototypes prototypes.c fuzz_words tenon_prototype)
add_fuzz_target(icon icon.c fuzz_words icon_sources icon_library icon_vm)
target_include_directories(fuzz_icon PRIVATE ${PROJECT_SOURCE_DIR}/icon)

add_fuzz_target(elf image.c tenon_image)
add_dependencies(fuzz_elf specimen)

add_fuzz_target(pe image.c)
target_sources(fuzz_pe PRIVATE ${PROJECT_SOURCE_DIR}/runtime/loader/image.c ${PROJECT_SOURCE_DIR}/runtime/loader/pe.c)
target_include_directories(fuzz_pe BEFORE PRIVATE pe)
