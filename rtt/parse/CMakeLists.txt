target_sources(tenon_rtt PRIVATE
    action.c ambiguity.c declaration.c errors.c expression.c function.c header_macros.c
    header_names.c kinds.c parse.c passed_lines.c predeclared.c rtl_statement.c scope.c signature.c specifiers.c
    statement.c test.c value.c window.c words.c)
