# The values: their blocks, conversions and operations.
find_package(PkgConfig REQUIRED)
pkg_check_modules(TOMMATH REQUIRED IMPORTED_TARGET GLOBAL libtommath>=1.2)
target_link_libraries(tenon_core PRIVATE PkgConfig::TOMMATH)

target_sources(tenon_core PRIVATE
    arithmetic.c
    buffers.c
    c_memory.c
    c_tables.c
    compare.c
    constants.c
    convert.c
    cset_builder.c
    csets.c
    environment.c
    hash.c
    identity.c
    image.c
    integers.c
    large.c
    large_division.c
    large_numerals.c
    lists.c
    members.c
    numerals.c
    packing.c
    records.c
    sort.c
    stores.c
    tables.c
    text.c
    ucs.c
    utf8.c
    variables.c
)
