# oit, oix, and the part of `tenon run` that is about Icon.

add_library(icon_sources STATIC borrow.c pack.c search.c sources.c stored.c)
target_link_libraries(icon_sources PUBLIC icon_link)

# The library goes into the commands as indexed text, so that no program searches for it.
if(TENON_NATIVE_BUILD)
    set(packer ${TENON_NATIVE_BUILD}/icon/commands/icon_pack_library)
else()
    set(packer icon_pack_library)
    add_executable(icon_pack_library pack_library.c)
    target_link_libraries(icon_pack_library PRIVATE icon_sources icon_vm)
    set_target_properties(icon_pack_library PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()
if(WIN32)
    set(system_symbols -D_UNIX -D_POSIX -D_LINUX -D_MS_WINDOWS=1 -D_MS_WIN32=1)
endif()

cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH host)
file(GLOB_RECURSE library_files CONFIGURE_DEPENDS RELATIVE ${host} ${host}/lib/*.icn)

# Tracebacks name these files, so users get a copy to read.
foreach(file ${library_files})
    set(copy ${PROJECT_BINARY_DIR}/share/tenon/${file})
    add_custom_command(
        OUTPUT ${copy}
        COMMAND ${CMAKE_COMMAND} -E copy ${host}/${file} ${copy}
        DEPENDS ${host}/${file}
        VERBATIM
    )
    list(APPEND library_copies ${copy})
endforeach()

add_custom_command(
    OUTPUT standard_library.c
    COMMAND ${packer} ${system_symbols} ${CMAKE_CURRENT_BINARY_DIR}/standard_library.c ${library_files}
    WORKING_DIRECTORY ${host}
    DEPENDS ${packer} ${library_copies}
    VERBATIM
)
add_library(icon_library STATIC ${CMAKE_CURRENT_BINARY_DIR}/standard_library.c)

add_executable(oit oit.c oit_options.c)
target_link_libraries(oit PRIVATE icon_sources icon_library icon_vm)

add_executable(oix oix.c)
target_link_libraries(oix PRIVATE icon_sources icon_library icon_vm)
add_dependencies(oit oix)

if(WIN32)
    add_subdirectory(windows)
else()
    target_sources(oit PRIVATE posix/launcher.c)
endif()

# `tenon run`
add_library(icon_commands STATIC line_reader.c prompt.c run.c session.c)
target_link_libraries(icon_commands PUBLIC icon_sources icon_library icon_vm)

if(NOT WIN32)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(LIBEDIT REQUIRED IMPORTED_TARGET GLOBAL libedit)
    target_sources(icon_commands PRIVATE line_editor.c)
    target_compile_definitions(icon_commands PRIVATE TENON_HAS_LIBEDIT)
    target_link_libraries(icon_commands PRIVATE PkgConfig::LIBEDIT)
endif()
