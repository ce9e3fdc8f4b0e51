/* RTL's types and conversions. */
#include "rtt/parse/kinds.h"

#include <stddef.h>

#define BLOCK(d) .tag = (d), .wraps_pointer = true
#define TEXT(function) .conversion = (function), .default_by_address = true

const rtt_kind rtt_kinds[] = {
    {"C_integer", 101, .declared = TENON_KIND_C_INTEGER, .tag = "D_Integer", .conversion = "c_int",
     .exact_conversion = "ec_int", .meaning = RTT_AS_WORD},
    {"C_double", 102, .declared = TENON_KIND_C_DOUBLE, .tag = "D_Real", .conversion = "c_dbl",
     .meaning = RTT_AS_DOUBLE},
    {"C_string", 103, .declared = TENON_KIND_C_STRING, .conversion = "c_text",
     .meaning = RTT_AS_TEXT},
    {"integer", 101, .declared = TENON_KIND_INTEGER, .predicate = "IsInteger", .conversion = "int",
     .exact_conversion = "eint"},
    {"real", 102, .declared = TENON_KIND_REAL, .tag = "D_Real", .conversion = "real"},
    {"numeric", 102, .declared = TENON_KIND_NUMERIC, .predicate = "TENON_IS_NUMERIC",
     .conversion = "numeric"},
    {"string", 103, .declared = TENON_KIND_STRING, .predicate = "IsString", TEXT("str")},
    {"string_or_ucs", 129, .declared = TENON_KIND_STRING_OR_UCS, .predicate = "TENON_IS_TEXT",
     TEXT("str_or_ucs")},
    {"ucs", 128, .declared = TENON_KIND_UCS, BLOCK("D_Ucs"), TEXT("ucs")},
    {"cset", 104, .declared = TENON_KIND_CSET, BLOCK("D_Cset"), TEXT("cset")},
    {"tmp_string", 103, .declared = TENON_KIND_STRING, TEXT("str")},
    {"tmp_cset", 104, .declared = TENON_KIND_CSET, TEXT("cset")},

    {"null", 123, .tag = "D_Null"},
    {"yes", 171, .tag = "D_Yes"},
    {"flag", 171, .declared = TENON_KIND_FLAG, .predicate = "TENON_IS_FLAG"},
    {"callable", 106, .declared = TENON_KIND_CALLABLE, .predicate = "TENON_IS_CALLABLE"},
    {"list", 108, .declared = TENON_KIND_LIST, BLOCK("D_List")},
    {"set", 119, .declared = TENON_KIND_SET, BLOCK("D_Set")},
    {"table", 124, .declared = TENON_KIND_TABLE, BLOCK("D_Table")},
    {"record", 107, BLOCK("D_Record")},
    {"constructor", 604, BLOCK("D_Constructor")},
    {"class", 603, BLOCK("D_Class")},
    {"object", 602, BLOCK("D_Object")},
    {"handle", 123, .tag = "D_Handle"},
    {"methp", 613, BLOCK("D_Methp")},
    {"proc", 615, BLOCK("D_Proc")},
    {"coexpr", 118, BLOCK("D_Coexpr")},
    {"weakref", 630, BLOCK("D_Weakref")},

    {"variable", 111, .predicate = "IsVariable"},
    {"named_var", 111, BLOCK("D_NamedVar")},
    {"struct_var", 111, .tag = "D_StructVar"},
    {"tvtbl", 111, BLOCK("D_Tvtbl")},
    {"tvsubs", 111, BLOCK("D_Tvsubs")},
    {"kywdint", 111, BLOCK("D_Kywdint")},
    {"kywdpos", 111, BLOCK("D_Kywdpos")},
    {"kywdsubj", 111, BLOCK("D_Kywdsubj")},
    {"kywdstr", 111, BLOCK("D_Kywdstr")},
    {"kywdany", 111, BLOCK("D_Kywdany")},
    {"kywdhandler", 111, BLOCK("D_Kywdhandler")},
    {.name = NULL},
};

const rtt_kind rtt_handle_kind = {"a handle type", .declared = TENON_KIND_HANDLE,
                                  .meaning = RTT_AS_HANDLE};
const rtt_kind rtt_array_kind = {.name = "array"};
