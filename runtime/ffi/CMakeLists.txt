# Reading prototypes needs no runtime, so that it can be fuzzed alone.
add_library(tenon_prototype STATIC
    prototype/constants.c
    prototype/declarators.c
    prototype/decorations.c
    prototype/layout.c
    prototype/parameters.c
    prototype/prototype.c
    prototype/specifiers.c
    prototype/standard_types.c
    prototype/tagged_types.c
    prototype/tokens.c
    prototype/types.c
)
target_link_libraries(tenon_prototype PUBLIC tenon_support)

target_sources(tenon_core PRIVATE
    call.c
    callback.c
    declarations.c
    direct.c
    from_c.c
    functions.c
    library.c
    memory.c
    methods.c
    place.c
    pointer.c
    scope.c
    signature.c
    split.c
    symbols.c
    to_c.c
    to_pointer.c
)

pkg_check_modules(LIBFFI REQUIRED IMPORTED_TARGET GLOBAL libffi)
target_link_libraries(tenon_core PRIVATE tenon_prototype)

# Mapping one more shared library costs every program's start about 45 microseconds, whether or not
# it calls C. The system's position-independent archive, where there is one, costs about 4.
if(LIBFFI_LIBRARY_DIRS)
    set(only_there NO_DEFAULT_PATH) # Another libffi's archive would not match the headers.
endif()
find_library(LIBFFI_ARCHIVE libffi_pic.a HINTS ${LIBFFI_LIBRARY_DIRS} ${only_there})
if(LIBFFI_ARCHIVE)
    target_include_directories(tenon_core SYSTEM PRIVATE ${LIBFFI_INCLUDE_DIRS})
    target_link_libraries(tenon_core PRIVATE ${LIBFFI_ARCHIVE})
    target_link_options(tenon_core INTERFACE LINKER:--exclude-libs,libffi_pic.a)
else()
    target_link_libraries(tenon_core PRIVATE PkgConfig::LIBFFI)
endif()
