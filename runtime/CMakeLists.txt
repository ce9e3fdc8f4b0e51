# The runtime is compiled once, and linked in three ways:
#
#   tenon_core       An archive. A library that links it has a runtime of its own and exports none of
#                    it, so a process can hold any number of those.
#   tenon            libtenon, for hosts. It exports tenon.h and api.def, and nothing else.
#   tenon_internals  For a program that uses the runtime's private headers. Whatever it loads that
#                    asks for libtenon gets the program's runtime, and never a second.

add_library(tenon_core STATIC table.c version.c)
target_compile_definitions(tenon_core PUBLIC TENON_STATIC)
target_link_libraries(tenon_core PUBLIC tenon_headers tenon_platform tenon_support m)

foreach(part heap call classes values loader host direct arrow checks)
    add_subdirectory(${part})
endforeach()

add_library(tenon SHARED)
set_target_properties(tenon PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
target_link_libraries(tenon PUBLIC tenon_headers)

add_library(tenon_internals INTERFACE)

# Adds to `out` the names that a public header declares, each of which is the second group of a match.
function(find_public_names out file pattern)
    set(file ${PROJECT_SOURCE_DIR}/include/${file})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
    string(REGEX MATCHALL "${pattern}" names "${text}")
    list(TRANSFORM names REPLACE "${pattern}" "tenon_\\2")
    set(${out} ${${out}} ${names} PARENT_SCOPE)
endfunction()

foreach(header tenon.h tenon/arguments.h tenon/arrow.h tenon/copier.h tenon/direct.h tenon/host_handles.h)
    find_public_names(functions ${header} "\nTENON_API([^;(]*[ *\n])tenon_([a-z0-9_]+)\\(")
endforeach()
find_public_names(functions tenon/api.def "\nTENON_(FUNCTION|SUPPORT)\\(([A-Za-z0-9_]+)")
find_public_names(variables tenon/api.def "\nTENON_(SUPPORT_VARIABLE|VARIABLE)\\(([A-Za-z0-9_]+)")
list(REMOVE_DUPLICATES functions)

if(WIN32)
    # A DLL's import names the DLL that it comes from, so a program cannot stand in for libtenon.dll.
    # The runtime is therefore in a private DLL, which programs use and libtenon.dll forwards to.
    add_library(tenon_core_dll SHARED $<TARGET_OBJECTS:tenon_core>)
    set_target_properties(tenon_core_dll PROPERTIES PREFIX "" OUTPUT_NAME tenon_core)
    target_link_libraries(tenon_core_dll PUBLIC tenon_headers PRIVATE tenon_core)

    # By name, since under Make the DLL's own objects come in an archive too.
    target_link_options(tenon_core_dll PRIVATE LINKER:--export-all-symbols
        LINKER:--exclude-libs,libtenon_platform.a:libtenon_support.a:libwinpthread.a)
    target_link_libraries(tenon_internals INTERFACE tenon_core_dll tenon_support m)

    list(TRANSFORM functions REPLACE ".+" "\\0 = tenon_core.\\0\n")
    list(TRANSFORM variables REPLACE ".+" "\\0 = tenon_core.\\0 DATA\n")
    string(CONCAT forwards "EXPORTS\n" ${functions} ${variables})
    file(CONFIGURE OUTPUT libtenon.def CONTENT "${forwards}")
    target_sources(tenon PRIVATE forwarder.c ${CMAKE_CURRENT_BINARY_DIR}/libtenon.def)

    # By its file, since CMake would have other projects know of the target.
    target_link_libraries(tenon PRIVATE $<TARGET_LINKER_FILE:tenon_core_dll>)
    add_dependencies(tenon tenon_core_dll)
    return()
endif()

# The runtime's calls to its own public functions are direct, and may be inlined.
target_compile_options(tenon_core PRIVATE -fno-semantic-interposition)
target_link_options(tenon_core INTERFACE LINKER:--exclude-libs,$<TARGET_FILE_NAME:tenon_core>)

# Plugins are never unloaded, so neither is the runtime that they point into.
target_sources(tenon PRIVATE $<TARGET_OBJECTS:tenon_core>)
target_link_libraries(tenon PRIVATE tenon_core)
target_link_options(tenon PRIVATE LINKER:-Bsymbolic-functions,-z,nodelete)

# The program exports what libtenon does, under libtenon's soname. The system's loader looks for a
# dependency first among the sonames that are loaded, the program's included.
file(CONFIGURE OUTPUT exports.list CONTENT "{ ${functions};${variables}; };\n")
set(exports ${CMAKE_CURRENT_BINARY_DIR}/exports.list)
target_sources(tenon_internals INTERFACE
    "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:$<TARGET_OBJECTS:tenon_core>>")
target_link_libraries(tenon_internals INTERFACE tenon_core)
target_link_options(tenon_internals INTERFACE
    LINKER:--dynamic-list=${exports},-soname,$<TARGET_SONAME_FILE_NAME:tenon>)
set_target_properties(tenon_internals PROPERTIES INTERFACE_LINK_DEPENDS ${exports})
