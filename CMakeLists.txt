cmake_minimum_required(VERSION 3.20)
project(Tenon VERSION 0.3.0 LANGUAGES C DESCRIPTION "A plugin runtime for native functions in RTL")

include(cmake/Settings.cmake)
include(cmake/HostModule.cmake)
include(cmake/PluginFlags.cmake)
include(cmake/TenonPlugin.cmake)

foreach(part platform support include runtime rtt icon hosts/duckdb hosts/lua hosts/node hosts/python hosts/sqlite cli plugins)
    add_subdirectory(${part})
endforeach()

include(cmake/Targets.cmake)
include(cmake/PackageSources.cmake)

if(tenon_is_top_level)
    include(cmake/Install.cmake)
    include(packages/CPack.cmake)
endif()

if(TENON_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(examples)
    if(NOT CMAKE_CROSSCOMPILING)
        add_subdirectory(bench)
    endif()
endif()
