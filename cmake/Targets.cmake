# The targets that other projects use. Each is Tenon::NAME here, as it is after find_package(Tenon),
# so the same CMakeLists.txt serves with an installed Tenon and with a fetched one.

# What a plugin is compiled and linked with.
add_library(tenon_plugin INTERFACE)
separate_arguments(optimising UNIX_COMMAND "${plugin_optimising_cflags}")
separate_arguments(compiling UNIX_COMMAND "${plugin_required_cflags} ${plugin_library_cflags}")
separate_arguments(linking UNIX_COMMAND "${plugin_ldflags} ${plugin_table_ldflags}")
set(refusing -Werror=implicit-function-declaration -Werror=int-conversion
    -Werror=incompatible-pointer-types)
target_compile_options(tenon_plugin INTERFACE
    "$<$<CONFIG:>:${optimising}>" # With no build type, CMake itself would not optimise.
    ${compiling}
    "$<$<COMPILE_LANGUAGE:C>:${refusing}>")
target_link_options(tenon_plugin INTERFACE ${linking})
target_link_libraries(tenon_plugin INTERFACE tenon_headers m)

# What one that has C++ needs besides.
add_library(tenon_plugin_cxx INTERFACE)
set(cxx_files "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>$<INSTALL_INTERFACE:$<INSTALL_PREFIX>>")
string(APPEND cxx_files /include/tenon/cxx)
target_sources(tenon_plugin_cxx INTERFACE ${cxx_files}/catch.cpp)
target_compile_options(tenon_plugin_cxx INTERFACE -fexceptions)
target_link_options(tenon_plugin_cxx INTERFACE
    $<IF:$<BOOL:${WIN32}>,-static-libstdc++,LINKER:--version-script=${cxx_files}/exports.map>)

function(tenon_make_public target name)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "EXECUTABLE")
        add_executable(Tenon::${name} ALIAS ${target})
    else()
        add_library(Tenon::${name} ALIAS ${target})
    endif()
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    set(public_targets ${public_targets} ${target} PARENT_SCOPE)
endfunction()

tenon_make_public(tenon runtime)
tenon_make_public(tenon_headers headers)
tenon_make_public(tenon_plugin plugin)
tenon_make_public(tenon_plugin_cxx plugin_cxx)
tenon_make_public(tenon_cli tenon)
tenon_make_public(rtt rtt)
tenon_make_public(oit oit)
tenon_make_public(oix oix)
