# The translator. Each pass adds its own sources to this library.
add_library(tenon_rtt STATIC
    driver/translate.c
    lex/lexer.c
    names.c
    options.c
    output.c
    search.c
    token.c
    unit.c
)
target_link_libraries(tenon_rtt PUBLIC tenon_support PRIVATE tenon_headers)

foreach(pass preprocess library parse check emit)
    add_subdirectory(${pass})
endforeach()

add_executable(rtt driver/main.c)
target_link_libraries(rtt PRIVATE tenon_rtt)
