target_sources(tenon_rtt PRIVATE
    arithmetic.c
    compiler.c
    conditional.c
    define.c
    directives.c
    expand.c
    include.c
    input.c
    passthru.c
    predefined.c
    preprocess.c
    print.c
    substitute.c
)

# The prelude is compiled in as a list of bytes, so that rtt needs no file beside it.
function(write_prelude name system)
    string(COMPARE EQUAL ${system} Linux OS_LINUX)
    string(COMPARE EQUAL ${system} Darwin OS_DARWIN)
    string(COMPARE EQUAL ${system} Windows MSWIN32)
    string(COMPARE NOTEQUAL ${system} Windows UNIX)
    set(SIZEOF_LONG ${CMAKE_SIZEOF_VOID_P})
    if(MSWIN32)
        set(SIZEOF_LONG 4)
        set(CMAKE_SIZEOF_VOID_P 8)
    endif()
    math(EXPR WORD_BITS "8 * ${CMAKE_SIZEOF_VOID_P}")

    configure_file(prelude.ri ${name}.ri @ONLY)
    file(READ ${CMAKE_CURRENT_BINARY_DIR}/${name}.ri bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    file(CONFIGURE OUTPUT ${name}.inc CONTENT "${bytes}\n")
endfunction()

write_prelude(prelude ${CMAKE_SYSTEM_NAME})
write_prelude(windows_prelude Windows)
target_include_directories(tenon_rtt PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
