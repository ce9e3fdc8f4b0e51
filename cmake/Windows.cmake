# What every part of Tenon needs when it is built with MinGW.

# Windows 10's API; 64-bit file positions; and an access() that takes X_OK.
add_compile_definitions(_WIN32_WINNT=0x0A00 _FILE_OFFSET_BITS=64 __USE_MINGW_ACCESS)

# A DLL hides whatever it does not export, so GCC would only object to "hidden".
add_compile_options(-Wno-attributes)

# Nothing needs a DLL of the compiler's. winpthread has clock_gettime().
add_link_options(-static-libgcc)
string(PREPEND CMAKE_C_STANDARD_LIBRARIES "-l:libwinpthread.a ")

# Windows looks for a program's DLLs beside it.
if(TENON_WINDOWS_LIBRARIES)
    set(needed_dlls ffi-*.dll tommath.dll pcre2-8.dll sqlite3.dll)
    list(TRANSFORM needed_dlls PREPEND ${TENON_WINDOWS_LIBRARIES}/bin/)
    file(GLOB needed_dlls ${needed_dlls})
    find_file(TENON_ZLIB_DLL zlib1.dll PATHS /bin /lib)
    if(TENON_ZLIB_DLL)
        list(APPEND needed_dlls ${TENON_ZLIB_DLL})
    endif()
    file(COPY ${needed_dlls} DESTINATION ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endif()
