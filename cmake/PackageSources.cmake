# `tenon package` compiles the runtime and a host for each target that it is given, so their sources
# are part of an installation. The build tree links to them.
set(package_sources hosts packages/ship platform runtime support)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/tenon/source/packages)
foreach(part IN LISTS package_sources ITEMS LICENSE)
    # Not every Windows allows links, and only that command needs these.
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${part} ${PROJECT_BINARY_DIR}/share/tenon/source/${part}
        SYMBOLIC RESULT ignored)
endforeach()

# Only packages have these files. The targets are never built: they tell linters and editors how.
function(tenon_describe_package_file file like)
    if(TARGET ${like})
        add_library(${like}_in_package OBJECT EXCLUDE_FROM_ALL ${file})
        target_compile_definitions(${like}_in_package PRIVATE
            TENON_PACKAGE $<TARGET_PROPERTY:${like},COMPILE_DEFINITIONS>)
        target_include_directories(${like}_in_package PRIVATE
            $<TARGET_PROPERTY:${like},INCLUDE_DIRECTORIES>)
    endif()
endfunction()

tenon_describe_package_file(runtime/host/package.c tenon_core)
foreach(host lua node python sqlite)
    tenon_describe_package_file(hosts/${host}/package.c tenon_${host})
endforeach()
