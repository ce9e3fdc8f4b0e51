add_library(icon_link STATIC bind.c check.c classes.c library.c names.c program.c statics.c)
target_link_libraries(icon_link PUBLIC icon_syntax)
