"""Reflection, text and the loading of plugins, in package lang."""
from icon.library.expressions import check

TYPES = """
record R(a, b)
class A()
   public x
   public m(p, q[]) end
end
class B(A)
   private y
   public static s
   public peek() return Class.get(self, "y") end
   public new() return y := 7 end
end
class Bound()
   public static native twice(n)
   public static late() return Class.load_library("./lib.so") end
   private static init()
      Class.load_library("./absent.so") | Class.load_library("./lib.so")
   end
end
"""


def test_classes_and_records_describe_themselves(work):
    check(work, r"""
        Class.get_name(B | B() | Stream)                      ==> "B" "B" "io.Stream"
        Class.get_name(1)                                     ==> error 620
        Class.for_name("B" | "io.Stream" | "absent" | "main") ==> class B class io.Stream
        Class.get_supers(B) | Class.get_implemented_classes(B) ==> class A class A class B
        Class.implements(B(), A | Stream) | Class.get_package(B | Stream) ==> &null "io"
        sort(List{Class.get_instance_field_names(B)})         ==> list["x","y"]
        sort(List{Class.get_class_field_names(B)})            ==> list["m","new","peek","s"]
        Class.get_field_name(B, Class.get_field_index(B, "y" | "z")) ==> "y"
        Class.get_field_defining_class(B, "x") | Class.get_n_fields(B) ==> class A 6
        Class.get(f := B(), "x") := 3 & f.x | f.peek() | Class.get(R(1, 2), "b" | 1) ==> 3 7 2 1
        Class.get(B(), "y")                                   ==> error 608
        Class.getf(B(), "y" | "z") | &why                     ==> "Invalid field name (error=207)"
        Constructor.get_name(R | R()) | Constructor.get_field_names(R) ==> "R" "R" "a" "b"
        Constructor.for_name("R" | "B") | Constructor.get_field_index(R, "b") ==> constructor R 2
    """, TYPES)


def test_procedures_and_the_program_describe_themselves(work):
    check(work, r"""
        Proc.get_name(main | write | trim | A().m)    ==> "main" "io.write" "trim" "A.m"
        Proc.get_n_arguments(main | write | reads | trim | A().m) ==> 0 1 2 3 3
        Proc.has_varargs(write | read | A().m)                ==> &null &null
        Proc.get_name(R)                                      ==> error 631
        Proc.for_name("io.write" | "R")                       ==> procedure io.write
        Prog.get_function("trim" | "main")                    ==> function trim
        (s := Prog.get_runtime_millis(), delay(20), Prog.get_runtime_millis() - s >= 19) ==> 19
        (s := Prog.get_collection_info().get_total(), collect(), 0) ==> 0
        Prog.get_collection_info().get_total() - s > 0        ==> 0
        Prog.get_region_info().get_block_total().used > 0 ==> 0
    """, TYPES)


def test_plugins_load_by_function_by_class_and_whole(work):
    work.plugin("""
        function Bound_twice(C_integer n) body { return C_integer 2 * n; } end
        function count() body { suspend C_integer 1; return C_integer 2; } end
    """)
    check(work, r"""
        (f := Proc.load("./lib.so", "count")) | f()           ==> function count 1 2
        (g := Proc.load_all("./lib.so")).count === f | g.Bound_twice(4) ==> function count 8
        Proc.load("./lib.so", "other") | &why          ==> "Symbol 'other' not found in library"
        Proc.load_all("./absent.so") | find("absent.so", &why) \ 1 > 0 ==> 0
        Bound.twice(21)                                       ==> 42
        Class.load_library("./lib.so")                        ==> error 616
        Bound.late()                                          ==> error 617
    """, TYPES)


def test_text_knows_case_and_code_points(work):
    check(work, r"""
        Text.lower("A\xc9" | u"A\u00c9") | Text.upper(u"\u0131") ==> "a\xc9" u"a\u00e9" u"I"
        Text.caseless_compare("a", "B") | Text.caseless_compare(u"\u00c9", u"\u00e9") ==> -1 0
        Text.has_ord('abc', 98 | 5 | -1) | Text.utf8_seq(233 | -1) ==> 2 "\xc3\xa9"
        Text.lower(u"\u023aZ\u023a")                           ==> u"\u2c65z\u2c65"
        Text.create_cset(97, 99, 120) | Text.get_ord_range('a-cx') ==> 'abcx' 97 99 120 120
        Text.create_cset([97, 99, 101], [], 120, 122, [48])   ==> '0abcexyz'
        Text.create_cset([97, -1]) | &why                     ==> "Invalid codepoint: -1"
        Text.create_cset(-1, 3) | &why                        ==> "Invalid codepoint: -1"
        Text.slice('a-e', 2, 4 | 2 | 0 | 9)                   ==> 'bc' '' 'bcde'
    """)


def test_text_orders_and_converts(work):
    check(work, r"""
        Text.caseless_compare(10, 9 | "a") | Text.consistent_compare("a", "A" | "B") ==> 1 -1 1 -1
        Text.caseless_cset('aB1\xe9' | 'k')                   ==> '1ABab\xc9\xe9' 'Kk\u212a'
        Text.subset('a' | 'ac', "ab")                         ==> &null
        Text.get_utf8_seq_len("a" | "\x80" | "\xc4" | "\xf0" | "\xff" | "") ==> 1 2 4
        Text.liberal_ucs("a\xc4\x80\xe2\x82", &null | "") ==> u"a\u0100\ufffd\ufffd" u"a\u0100"
        Text.iso_8859_1_to_ucs("a\xe9")                       ==> u"a\u00e9"
        Text.ucs_to_iso_8859_1(u"\u00e9\u0100", &null | "__") ==> "\xe9?" "\xe9__"
    """)
