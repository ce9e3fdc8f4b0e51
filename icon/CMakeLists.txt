# The Icon host. `icon_vm` is all that runs a linked program: the code generator, the machine, and
# the RTL of builtins/ and native/.

include_directories(${CMAKE_CURRENT_SOURCE_DIR})
add_compile_definitions(TENON_LINKS_TO_RUNTIME)

foreach(part syntax link builtins native codegen vm commands)
    add_subdirectory(${part})
endforeach()
