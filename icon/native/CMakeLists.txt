# The native procedures and methods of the library in ../lib. An object library, since nothing names
# the constructors that put them in the manifest.

set(rtl_sources
    channels.r classes.r coexpressions.r descriptors.r environment.r file_stream.r files.r hash.r
    internal.r loading.r math.r procedures.r process.r program.r ram_stream.r read.r
    socket_options.r sockets.r text.r ucode.r write.r)
set(c_sources
    buffer_devices.c channel.c constants.c descriptor_device.c methods.c reflection.c
    standard_device.c writeback.c)

if(WIN32)
    include_directories(windows)
    list(APPEND c_sources windows/descriptors.c windows/poll.c windows/sockets.c windows/system.c)
else()
    include_directories(posix)
    list(APPEND rtl_sources posix/accounts.r posix/descriptors.r posix/files.r posix/processes.r)
    list(APPEND c_sources posix/system.c)
endif()

tenon_translate(translated SOURCES ${rtl_sources})
add_library(icon_native OBJECT ${c_sources} ${translated})
target_link_libraries(icon_native PUBLIC tenon_internals tenon_platform m $<$<BOOL:${WIN32}>:ws2_32>)
