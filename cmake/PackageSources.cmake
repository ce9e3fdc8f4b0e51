# `tenon package` compiles the runtime and a host for each target that it is given, so their sources
# are part of an installation. The build tree links to them.
set(package_sources hosts packages/ship platform runtime support)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/tenon/source/packages)
foreach(part IN LISTS package_sources ITEMS LICENSE)
    # Not every Windows allows links, and only that command needs these.
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${part} ${PROJECT_BINARY_DIR}/share/tenon/source/${part}
        SYMBOLIC RESULT ignored)
endforeach()
