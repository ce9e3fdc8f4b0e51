# Reading prototypes needs no runtime, so that it can be fuzzed alone.
add_library(tenon_prototype STATIC
    prototype/constants.c
    prototype/decorations.c
    prototype/layout.c
    prototype/parameters.c
    prototype/prototype.c
    prototype/type_syntax.c
    prototype/standard_types.c
    prototype/tokens.c
    prototype/types.c
)
target_link_libraries(tenon_prototype PUBLIC tenon_support)

pkg_check_modules(LIBFFI REQUIRED IMPORTED_TARGET GLOBAL libffi)

# With the system's position-independent archive, where there is one, a wheel has nothing to bundle.
if(LIBFFI_LIBRARY_DIRS)
    set(only_there NO_DEFAULT_PATH) # Another libffi's archive would not match the headers.
endif()
find_library(LIBFFI_ARCHIVE libffi_pic.a HINTS ${LIBFFI_LIBRARY_DIRS} ${only_there})
set(libffi PkgConfig::LIBFFI)
if(LIBFFI_ARCHIVE)
    set(libffi ${LIBFFI_ARCHIVE})
endif()

tenon_add_plugin(ffi
    call.c callback.c declarations.c direct.c from_c.c functions.c library.c memory.c place.c
    pointer.c scope.c signature.c symbols.c to_c.c
    TARGET ffi_plugin
    LIBRARIES tenon_prototype ${libffi}
)
target_compile_definitions(ffi_plugin PRIVATE TENON_USE_TABLE)
target_include_directories(ffi_plugin SYSTEM PRIVATE ${LIBFFI_INCLUDE_DIRS})

# Icon's library and the hosts' docs count on it, so a build of just some targets has it too.
foreach(user tenon oix tenon_cli)
    add_dependencies(${user} ffi_plugin)
endforeach()
