# Examining a library's file needs no runtime, and `tenon inspect` does it too.
add_library(tenon_image STATIC image.c linkage.c sanitizer.c search.c)
target_link_libraries(tenon_image PUBLIC tenon_support)

if(WIN32)
    target_sources(tenon_image PRIVATE pe.c pe_dependencies.c)
else()
    target_sources(tenon_image PRIVATE elf.c elf_dependencies.c)
endif()

target_sources(tenon_core PRIVATE c_library.c loader.c manifest.c methods.c open.c)
target_link_libraries(tenon_core PRIVATE tenon_image)
