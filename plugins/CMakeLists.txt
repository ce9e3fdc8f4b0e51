# The plugins that come with Tenon. Each is built if the library that it wraps is installed.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tenon/plugins)

function(add_bundled_plugin name package)
    pkg_check_modules(PLUGIN_${name} QUIET IMPORTED_TARGET ${package})
    if(NOT PLUGIN_${name}_FOUND)
        message(STATUS "Leaving out the ${name} plugin: pkg-config does not find ${package}")
        return()
    endif()
    tenon_add_plugin(${name} ${name}/${name}.r
        TARGET ${name}_plugin
        LIBRARIES PkgConfig::PLUGIN_${name}
        INCLUDE_DIRECTORIES ${CMAKE_CURRENT_SOURCE_DIR}
    )
endfunction()

add_bundled_plugin(mysql libmariadb)
add_bundled_plugin(regex libpcre2-8>=10.36)
add_bundled_plugin(sqlite sqlite3>=3.37)
add_bundled_plugin(zlib zlib)

add_subdirectory(ffi)
