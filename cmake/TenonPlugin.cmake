# tenon_add_plugin(NAME file.r|file.c|file.cpp... [TARGET target] [LIBRARIES library...]
#                  [INCLUDE_DIRECTORIES folder...] [RTT_FLAGS flag...] [CHECKED] [EXCEPTIONS])
#
# Builds NAME.so (NAME.dll on Windows) as `tenon build` would. Its target is an ordinary MODULE
# library, whose include directories and definitions reach rtt as well as the C compiler.
# CHECKED is --checked. EXCEPTIONS is for a plugin whose only C++ is in its LIBRARIES.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/TenonRtl.cmake")

function(tenon_add_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 plugin "CHECKED;EXCEPTIONS" "TARGET"
        "LIBRARIES;INCLUDE_DIRECTORIES;RTT_FLAGS")
    set(sources ${plugin_UNPARSED_ARGUMENTS})
    set(target ${name})
    if(DEFINED plugin_TARGET)
        set(target ${plugin_TARGET})
    endif()

    if(NOT sources)
        message(FATAL_ERROR "tenon_add_plugin(${name}) needs a .r or .c file")
    endif()
    if(NOT CMAKE_C_COMPILER_LOADED)
        message(FATAL_ERROR "tenon_add_plugin(${name}) needs C: add it to project()'s LANGUAGES")
    endif()

    if(sources MATCHES "\\.(cpp|cc|cxx)(;|$)")
        set(plugin_EXCEPTIONS ON)
    endif()
    if(plugin_EXCEPTIONS AND NOT CMAKE_CXX_COMPILER_LOADED)
        message(FATAL_ERROR "tenon_add_plugin(${name}) needs CXX: add it to project()'s LANGUAGES")
    endif()

    set(flags -x ${plugin_RTT_FLAGS} $<$<BOOL:${plugin_EXCEPTIONS}>:--exceptions>)

    # A Tenon that has the sanitizer itself is testing its own plugins as they are shipped.
    if(plugin_CHECKED OR CMAKE_C_FLAGS MATCHES "-fsanitize=[^ ]*address")
        list(APPEND flags --check-memory)
    elseif(NOT TENON_SANITIZE)
        set(options "$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>")
        list(APPEND flags "$<$<BOOL:$<FILTER:${options},INCLUDE,-fsanitize=.*address>>:--check-memory>")
    endif()
    foreach(option_property
            "-I;INCLUDE_DIRECTORIES" "-D;COMPILE_DEFINITIONS" "--cc-option=-D;COMPILE_DEFINITIONS")
        list(POP_FRONT option_property option property)
        set(values "$<FILTER:$<TARGET_PROPERTY:${target},${property}>,INCLUDE,.>")
        list(APPEND flags "$<$<BOOL:${values}>:${option}$<JOIN:${values},$<SEMICOLON>${option}>>")
    endforeach()

    set(rtl_sources ${sources})
    list(FILTER rtl_sources INCLUDE REGEX "\\.r$")
    list(FILTER sources EXCLUDE REGEX "\\.r$")
    tenon_translate(${target}_rtl FLAGS ${flags} SOURCES ${rtl_sources})
    list(APPEND sources ${${target}_rtl})

    add_library(${target} MODULE ${sources})
    set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name} DEFINE_SYMBOL "")
    target_include_directories(${target} PRIVATE ${plugin_INCLUDE_DIRECTORIES})
    target_link_libraries(${target} PRIVATE ${plugin_LIBRARIES} Tenon::plugin)
    if(plugin_EXCEPTIONS)
        target_link_libraries(${target} PRIVATE Tenon::plugin_cxx)
    endif()
    if(plugin_CHECKED)
        target_compile_definitions(${target} PRIVATE TENON_CHECKED)
    endif()

    # Symbols carry no types, but GCC keeps them for link-time optimisation, and can compare them.
    list(LENGTH sources count)
    if(count GREATER 1 AND CMAKE_C_COMPILER_ID STREQUAL "GNU" AND
            (NOT plugin_EXCEPTIONS OR CMAKE_CXX_COMPILER_VERSION STREQUAL CMAKE_C_COMPILER_VERSION))
        target_compile_options(${target} PRIVATE -flto)
        target_link_options(${target} PRIVATE -flto -flto-partition=one -Werror=lto-type-mismatch)
    endif()
endfunction()
