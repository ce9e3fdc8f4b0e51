# Lays out build/include: the headers here, and two more made from the API list. The preprocessor
# cannot write #define lines itself, so those two are written here.

set(api_list ${CMAKE_CURRENT_SOURCE_DIR}/tenon/api.def)
set(staged ${PROJECT_BINARY_DIR}/include)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${api_list})

# Writes `line` once for each entry of the given kinds, with \1 standing for the entry's name.
function(write_names header purpose kinds line)
    file(READ ${api_list} text)
    string(REGEX MATCHALL "\nTENON_(${kinds})\\([A-Za-z0-9_]+" entries "${text}")
    list(TRANSFORM entries REPLACE "^.*\\((.*)$" "${line}\n")
    list(JOIN entries "" lines)
    file(CONFIGURE OUTPUT ${staged}/tenon/${header} @ONLY
        CONTENT "/* ${purpose} Made from api.def. */\n${lines}")
endfunction()

write_names(table_names.h "Sends each prefixed name through the table."
    "FUNCTION|VARIABLE|SUPPORT|SUPPORT_VARIABLE" "#define tenon_\\1 (*imported->tenon_\\1)")
write_names(plain_names.h "Gives each prefixed name its plain spelling."
    "FUNCTION|VARIABLE|INLINE|NAME" "#undef \\1\n#define \\1 tenon_\\1")

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.h *.def *.cpp *.map)
foreach(header ${headers})
    configure_file(${header} ${staged}/${header} COPYONLY)
endforeach()

# The sources come first, so that diagnostics name the files that are edited.
add_library(tenon_headers INTERFACE)
target_include_directories(tenon_headers INTERFACE
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR};${staged}>" $<INSTALL_INTERFACE:include>)
