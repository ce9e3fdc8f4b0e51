add_library(icon_syntax STATIC
    ast.c
    characters.c
    conditionals.c
    context.c
    directives.c
    lexer.c
    literals.c
    parse_class.c
    parse_control.c
    parse_operands.c
    parse_operators.c
    parse_procedure.c
    parse_unit.c
    parser.c
    preprocess.c
    report.c
)
target_include_directories(icon_syntax PUBLIC ..)
target_link_libraries(icon_syntax PUBLIC tenon_support)
