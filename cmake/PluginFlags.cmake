# How plugins are compiled. Makedefs, `tenon build`, pkg-config and CMake all take their flags
# from here.

# RTL casts between block types, so it needs -fno-strict-aliasing.
set(plugin_required_cflags "-fno-strict-aliasing")

# At -O2 alone, GCC leaves a loop scalar unless it knows the count.
set(plugin_optimising_cflags "-g -O2 -ftree-vectorize")
set(plugin_cflags "${plugin_optimising_cflags} ${plugin_required_cflags}")

# Every Tenon can build for Windows. A plugin there needs none of the compiler's own DLLs.
set(windows_plugin_cflags "-D_FILE_OFFSET_BITS=64")
set(windows_plugin_ldflags "-shared -static-libgcc")

if(WIN32)
    set(plugin_library_cflags ${windows_plugin_cflags})
    set(plugin_ldflags ${windows_plugin_ldflags})
    set(plugin_table_ldflags "")
else()
    # A plugin's helpers are its own: no other library sees them, or can stand in for them.
    set(plugin_library_cflags "-fPIC -fvisibility=hidden")
    set(plugin_ldflags "-shared -Wl,-Bsymbolic -Wl,--exclude-libs,ALL")

    # One that uses the table needs no symbol from its host, so an undefined one is a mistake.
    set(plugin_table_ldflags "-Wl,-z,defs")
endif()

configure_file(${CMAKE_CURRENT_LIST_DIR}/Makedefs.in ${PROJECT_BINARY_DIR}/Makedefs @ONLY)
