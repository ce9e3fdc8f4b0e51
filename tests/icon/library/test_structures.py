"""equals, hash, clone, encode, decode and to_string."""
from icon.library.expressions import check

TYPES = """
record R(a, b)
class C()
   public x
   private y
   public m() return .y end
   public new(x, y) self.x := x; self.y := y; return end
end
class Owner(NoCopy) end
abstract class Idea() end

procedure ring(items[])
   local first, last
   first := last := R(get(items))
   every last := .(last.b := R(!items))
   return last.b := first
end

# Every kind of structure in turn, nested n deep.
procedure nest(n, x)
   every n := 1 to n do x := case n % 6 of {
      0: [x]
      1: R(x)
      2: C(, x)
      3: set(x)
      4: table(, x, 1)
      5: table(x)
   }
   return x
end

procedure menagerie()
   local o, L
   o := C(1.0 / 3, -(10 ^ 30))
   L := [&null, &yes, "a|\\\\\\0\\xff", u"\\u0100", 'a-c\\u0200', o, o.m, R, C, main, trim,
         Math.sin, proc("+", 2), set([1], [2]), table([], [3], R(4))]
   return put(L, L)
end

# Whether anything goes wrong when each byte of the text is removed, changed, or made the last.
procedure survives_damage(text)
   local i
   every i := 1 to *text do
      every decode(text[1:i] || ("" | ("" | !"XLH|9\\\\-") || text[i + 1:0])) do &null
   return
end
"""


def test_equals_compares_contents(work):
    check(work, r"""
        equals(1, 1) | equals([1, [2]], [1, [2]]) | equals(C(1, 2), C(1, 2)) ==> &null &null &null
        equals(1, 1.0) | equals("a", u"a") | equals([1], [1, 2]) | equals(C(1, 2), C(1, 3)) ==>
        equals(R(1, 2), [1, 2]) | equals(table(0), table(1)) | equals(C().m, C(, 1).m) ==>
        equals(set([1], [2], 3), set(3, [2], [1]))            ==> &null
        equals(set([1], [1], [2]), set([1], [2], [2]))        ==>
        equals(table(, [], 1, [], 2), table(, [], 2, [], 1))  ==> &null
        equals(table(, "k", 1), table(, "k", 2) | table(, "j", 1)) ==>
        equals(set(nest(9, 1), nest(9, 2)), set(nest(9, 2), nest(9, 1 | 3))) ==> &null
        equals(ring(1, 2), ring(1, 2, 1, 2) | ring(1, 2, 1))  ==> &null
    """, TYPES)


def test_hash_agrees_with_equals(work):
    check(work, r"""
        hash(menagerie()) - hash(menagerie())                 ==> 0
        hash(ring(1, 2)) - hash(ring(1, 2, 1, 2))             ==> 0
        hash(set([1], "a", 2)) - hash(set(2, "a", [1]))       ==> 0
        (L := [], (every 1 to 3000 do put(L, L)) | type(hash(L))) ==> "integer"
    """, TYPES)


def test_hash_gives_the_numbers_that_encoded_tables_hold(work):
    check(work, r"""
        hash(&null | &yes | 1000 | -1 | 2 ^ 70 + 3)           ==> 0 29 12944 2147483635 147459
        hash(1.5 | -1.5 | 1e300 | 'acegik')                   ==> 1693 2147481955 0 273635
        hash("ab" | u"\u0100" | "abcdefghijk" | trim | R)
            ==> 136421 273062 1173816162 223324900 3035
        hash([1, 2, 3] | [[1, 2]] | R(1, 2) | set(1, 2) | table(3, 1, 2)) ==> 169350 39 3207 39 51
        hash(List{1 to 100})                                  ==> 362165749
    """, TYPES)


def test_clone_copies_deeply_and_keeps_the_shape(work):
    check(work, r"""
        (L := menagerie(), f := clone(L), equals(f, L))       ==> &null
        f === L | f[6] === L[6] | key(f[15]) === key(L[15]) | f[15][0] === L[15][0] ==>
        f[-1] === f & f[7]() = L[6].m() & 0                   ==> 0
        (f := Owner() | FileStream.stdout, clone([f])[1] === f, 0) ==> 0 0
    """, TYPES)


def test_a_clone_shares_a_handle_which_is_released_once(work):
    work.plugin("""
        handle Thing { int n; }
            cleanup { puts("released"); }
        end
        function Thing_new() body { return handle(new Thing); } end
    """)
    done = work.icon("""
        import io, lang
        record Holder(thing)
        procedure main()
           local a, b
           b := clone(a := Holder(Proc.load("./lib.so", "Thing_new")()))
           a.thing === b.thing & write("shared")
           encode(a) | write("not encodable")
           every (a | b).thing.close()
        end
    """)
    assert done.stdout == "shared\nnot encodable\nreleased\n"


def test_decode_undoes_encode(work):
    check(work, r"""
        equals(decode(encode(menagerie(), &no | &yes)), menagerie()) ==> &null &null
        (L := decode(encode(menagerie())), L[-1] === L, L[6].x = 1.0 / 3, 0) ==> 0
        encode([1, "a\n|", R(2.5, 'ab')])    ==> "L3I1Sa\\010\\124|RR|2Sa|B2.5|Sb|A2I97I98"
        encode(C(-1), &no | &yes)                   ==> "CC|I2Sx|I-1Sy|N" "FCC|2I-1N"
        decode("RR|2Sb|I3Sgone|I4")                           ==> record R(a=&null;b=3)
        encode([create 1]) | &why                   ==> "Type not encodable: co-expression"
        encode([Owner()]) | &why                    ==> "Not encodable: object Owner"
    """, TYPES)


def test_a_table_with_a_structure_for_its_default_is_numbered_as_its_writer_meant(work):
    check(work, r"""
        (L := [], f := table(L, 1, L), encode([f, f]))        ==> "L2T01L0I1X2X3"
        decode("L2T01L0I1X2X3")               ==> list[table;def=list[]{1->ref list},ref table]
        decode("L2T1L0I1X3X2", "Tenon 0.2.0") ==> list[table;def=list[]{1->ref list},ref table]
        decode("L2T1L0I1X2X3", "Object Icon") ==> list[table;def=list[]{1->ref list},ref table]
        decode("N", &yes)                     ==> error 205
        decode("L3T0L0X3Y1|a" | "L3Y1|aT0L0X3")[-1 | -2] \ 3
            ==> "a" table;def=list[]{} table;def=list[]{}
        (g := decode("L2T0L1Y1|aX3"))[1] === g[2] & 0         ==> 0
        (put(L, f), equals(f, decode(encode(f))))             ==> &null
        (g := decode(encode(f)))[0][1] === g & 0              ==> 0
        (g := decode(encode(f[2] := table(f))))[0][2] === g & 0              ==> 0
        encode(decode("T0X1")) | decode("T000N") | decode("T00T000T0000N") ==>
    """)


def test_decode_tells_who_wrote_such_a_table_or_asks(work):
    check(work, r"""
        decode("L2T0L0X2" | "L2T0L0X3" | "T0L1X1" | "L3T0L0X2B1.5|") ==>
        decode("L2T0L0X2") | find("decode(s, \"Object Icon\")", &why) > 0 ==> 0
        type(decode("L3T0L0L0X4")[3])                          ==> "list"
        type(decode("L2T0L1X3X2")[2])                          ==> "table"
        type(decode("L3T0L0X2B0.33333333333333331|")[2])       ==> "table"
        type(decode("L3B0.33333333333333331|T0L0X2")[3])       ==> "table"
        type(decode("L3T0L0X2Y1|a")[2])                        ==> "list"
        *decode("E2T0L0X2" | "E2T0L0X3")                       ==> 2 2
        type(decode("L2T3L0Sb|NSa|NSb0|NX2")[2])               ==> "table"
        decode("L3T0L0X2") | &why                              ==> "Char expected"
    """)


def test_decode_fails_on_malformed_text(work):
    check(work, r"""
        decode("" | "L2I1" | "L99999999999999999999N") | &why ==> "Char expected"
        decode("X1" | "L1X0" | "L1X2") | &why                 ==> "Invalid reference"
        decode("Sa" | "S\\1|" | "S\\999|" | "U\\255|" | "Bx|" | "I" | "?" | "A1I9999999") ==>
        decode("Rnone|0") | &why                              ==> "No such constructor: none"
        decode("COwner|I0" | "CIdea|I0" | "Cio.FileStream|I0" | "FRR|1N" | "CR|I0") ==>
        decode("HC.m|I1" | "HC.m|X1" | "Hutil.Math.sin|N" | "HC.x|N") ==>
        survives_damage(encode(menagerie(), &no | &yes))      ==> &null &null
    """, TYPES)


def test_to_string_shows_contents(work):
    check(work, r"""
        to_string([1, "a", set(2, 1), []])          ==> "list[1,\"a\",set{1,2},list[]]"
        table(0, "k", 1, "j", 2) | table()          ==> table;def=0{"j"->2;"k"->1} table{}
        R(1, C(2, 3))                               ==> record R(a=1;b=object C(x=2;y=3))
        put(L := [1], L) | ring(1)      ==> list[1,ref list] record R(a=1;b=ref record R)
        C().m | weakref(L := [])  ==> methp(object C(x=&null;y=&null),method C.m) weakref(list[])
        to_string([[1], 2], 2)                      ==> "list[\n  list[1],\n  2\n]"
        to_string(R(table(, 1, [])), 1) ==> "record R(\n a=table{\n   1->list[]\n  }\n b=&null\n)"
        to_string(table([], 1, 2), 1)               ==> "table;def=list[]{1->2}"
        to_string(R([[]]), 1)     ==> "record R(\n a=\n  list[\n   list[]\n  ]\n b=&null\n)"
    """, TYPES)


def test_very_deep_values_need_no_higher_maxlevel(work):
    check(work, r"""
        (L := nest(60000, 1), equals(L, clone(L) | nest(60000, 2))) ==> &null
        equals(L, decode(encode(L))) | type(hash(L))          ==> &null "integer"
        (*to_string(L) > 600000) | &maxlevel                  ==> 600000 500
    """, TYPES)


def test_to_string_only_names_what_is_too_deep(work):
    check(work, 'to_string([[1, [2]], [3]], , , 0 | 2) ==> "list" "list[list[1,list],list[3]]"')
