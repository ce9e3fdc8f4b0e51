# One interface, with a folder of implementations for each family of systems. Paths are UTF-8.
add_library(tenon_platform STATIC compiler.c file.c guard.c interrupt.c path.c run.c tools.c)

if(WIN32)
    add_subdirectory(windows)
else()
    target_sources(tenon_platform PRIVATE
        posix/crash.c
        posix/descriptors.c
        posix/detach.c
        posix/fiber.c
        posix/file.c
        posix/library.c
        posix/machine.c
        posix/memory.c
        posix/monitor.c
        posix/locale.c
        posix/pages.c
        posix/path.c
        posix/process.c
        posix/scope.c
        posix/symbol.c
        posix/terminal.c
        posix/thread.c
        posix/usage.c
    )

    # Only the archive is sure to have Boost.Context's C entry points, and it needs no C++.
    find_library(BOOST_CONTEXT libboost_context.a HINTS ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
    target_link_libraries(tenon_platform PUBLIC ${CMAKE_DL_LIBS} ${BOOST_CONTEXT})
endif()
