add_library(icon_syntax STATIC
    ast.c
    characters.c
    context.c
    lexer.c
    literals.c
    parse_declarations.c
    parse_expressions.c
    parser.c
    preprocess.c
    report.c
)
target_include_directories(icon_syntax PUBLIC ..)
target_link_libraries(icon_syntax PUBLIC tenon_support)
