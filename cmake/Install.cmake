# What an installation holds. Its parts find one another by relative paths, so it can be moved, and
# so its folders have fixed names rather than those of GNUInstallDirs.
include(CMakePackageConfigHelpers)

# Installs a program or library at the place that it has in the build tree.
function(tenon_install_target target)
    get_target_property(type ${target} TYPE)
    set(folder bin)
    if(type MATCHES "_LIBRARY$" AND NOT type STREQUAL "INTERFACE_LIBRARY")
        get_target_property(folder ${target} LIBRARY_OUTPUT_DIRECTORY)
        cmake_path(ABSOLUTE_PATH folder NORMALIZE)
        cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_BINARY_DIR})
    endif()

    set(to_libtenon /lib)
    cmake_path(RELATIVE_PATH to_libtenon BASE_DIRECTORY /${folder})
    if(NOT folder MATCHES "/plugins$" AND NOT target MATCHES "^(tenon|rtt)$")
        set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${to_libtenon}")
    endif()

    # One search path serves in both trees. To leave room for a second, CMake would pad the first
    # with empty entries, each of which means the current directory.
    set_target_properties(${target} PROPERTIES
        BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ${target} ${ARGN}
        RUNTIME DESTINATION bin LIBRARY DESTINATION ${folder} ARCHIVE DESTINATION lib)
endfunction()

# The hosts and the plugins: whichever of them this system has the libraries for.
function(tenon_install_modules_under folder)
    get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
        get_target_property(type ${target} TYPE)
        if(type STREQUAL "MODULE_LIBRARY")
            tenon_install_target(${target})
        endif()
    endforeach()

    get_directory_property(subfolders DIRECTORY ${folder} SUBDIRECTORIES)
    foreach(subfolder IN LISTS subfolders)
        tenon_install_modules_under(${subfolder})
    endforeach()
endfunction()

foreach(target IN LISTS public_targets)
    tenon_install_target(${target} EXPORT Tenon)
endforeach()
tenon_install_modules_under(${PROJECT_SOURCE_DIR})

# The CMake package and the pkg-config files serve in the build tree too.
set(package ${PROJECT_BINARY_DIR}/lib/cmake/Tenon)
foreach(file TenonConfig TenonPlugin TenonRtl)
    configure_file(cmake/${file}.cmake ${package}/${file}.cmake COPYONLY)
    install(FILES cmake/${file}.cmake DESTINATION lib/cmake/Tenon)
endforeach()
write_basic_package_version_file(${package}/TenonConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${package}/TenonConfigVersion.cmake DESTINATION lib/cmake/Tenon)
export(EXPORT Tenon NAMESPACE Tenon:: FILE ${package}/TenonTargets.cmake)
install(EXPORT Tenon NAMESPACE Tenon:: FILE TenonTargets.cmake DESTINATION lib/cmake/Tenon)

foreach(file tenon.pc tenon-plugin.pc)
    configure_file(cmake/${file}.in lib/pkgconfig/${file} @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/lib/pkgconfig/${file} DESTINATION lib/pkgconfig)
endforeach()

install(FILES ${PROJECT_BINARY_DIR}/Makedefs DESTINATION .)
install(DIRECTORY ${PROJECT_BINARY_DIR}/include DESTINATION .
    FILES_MATCHING PATTERN *.h PATTERN *.def PATTERN *.cpp PATTERN *.map PATTERN CMakeFiles EXCLUDE)
install(DIRECTORY icon/lib cli/new/template DESTINATION share/tenon)
foreach(part IN LISTS package_sources)
    cmake_path(GET part PARENT_PATH parent)
    install(DIRECTORY ${part} DESTINATION share/tenon/source/${parent}
        FILES_MATCHING REGEX "\\.(c|h|def|py|pyi|js|mjs)$" PATTERN __pycache__ EXCLUDE)
endforeach()
install(FILES LICENSE DESTINATION share/tenon/source)
install(DIRECTORY docs DESTINATION share/doc/tenon)
install(FILES LICENSE README.md CHANGELOG.md DESTINATION share/doc/tenon)
if(TARGET tenon_python)
    install(DIRECTORY hosts/python/tenon DESTINATION lib/python PATTERN __pycache__ EXCLUDE)
endif()

if(WIN32)
    install(TARGETS icon_stub DESTINATION lib/tenon)
    install(FILES $<TARGET_FILE:tenon_core_dll> DESTINATION bin)
    if(TENON_WINDOWS_LIBRARIES)
        install(FILES ${needed_dlls} DESTINATION bin)
        install(DIRECTORY ${TENON_WINDOWS_LIBRARIES}/share/licenses DESTINATION share/doc/tenon)
    endif()
endif()

# A manual page is made from what its command says to --help.
if(NOT WIN32 AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
    foreach(command tenon rtt oit oix)
        set(page ${PROJECT_BINARY_DIR}/share/man/man1/${command}.1)
        add_custom_command(OUTPUT ${page}
            COMMAND ${CMAKE_COMMAND} -DNAME=${command} -DVERSION=${PROJECT_VERSION} -DPAGE=${page}
                "-DRUN=${CMAKE_CROSSCOMPILING_EMULATOR};$<TARGET_FILE:Tenon::${command}>"
                -P ${CMAKE_CURRENT_LIST_DIR}/WriteManual.cmake
            DEPENDS Tenon::${command} ${CMAKE_CURRENT_LIST_DIR}/WriteManual.cmake
            VERBATIM)
        list(APPEND pages ${page})
    endforeach()
    add_custom_target(manual ALL DEPENDS ${pages})
    install(FILES ${pages} DESTINATION share/man/man1)
endif()
