"""The mix-ins by which a class changes equals, hash, clone, encode, decode and to_string."""
from icon.library.expressions import check

TYPES = """
record R(a, b)

# Only its key matters, and it shows, copies and encodes itself in its own way.
class Tag(ObjectEquals, ObjectHash, ObjectClone, ObjectOutput, ObjectCodec)
   public const key
   public note
   protected override object_equals(other, seen) return equals(key, other.key, seen) end
   protected override object_hash(depth) return hash(key, depth - 1) end
   protected override object_clone(copies) return Tag(clone(key, copies), "copy") end
   protected override object_output(output) return output.object_selected(self, "key") end
   protected override object_encode(encoder) encoder.encode(key) end
   protected override object_decode(decoder) key := decoder.decode(); note := "decoded" end
   public new(key, note) self.key := key; self.note := note; return end
end
class SubTag(Tag) public extra end
class Rival(Tag) protected override object_equals(other, seen) return end end

# It has no object_hash, and is equal to another that has the same two parts in either order.
class Pair(ObjectEquals)
   private a, b
   private override object_equals(other, seen)
      succeed (equals(a, other.a, seen) & equals(b, other.b, seen)) |
         (equals(a, other.b, seen) & equals(b, other.a, seen))
   end
   public new(a, b) self.a := a; self.b := b; return end
end

class Awkward(ObjectEquals, ObjectClone, ObjectCodec)
   protected override object_equals(other, seen) return equals([self], [other]) end
   protected override object_clone(copies) end
   protected override object_encode(encoder) throw("not today") end
   protected override object_decode(decoder) throw("nor tomorrow") end
end

class Saved(SelectiveObjectCodec)
   private a, b, cache
   public static log
   private override get_template() suspend ["first", "a"] | "b" end
   protected override pre_encode() log := "<" end
   protected override post_encode() log ||:= ">" end
   protected override pre_decode() cache := "stale" end
   protected override post_decode() cache := [cache, a] end
   public new(a, b) self.a := a; self.b := b; return cache := 0 end
end
class Whole(SelectiveObjectCodec) public x, y end
class Misnamed(SelectiveObjectCodec) protected override get_template() return "z" end end

class Box(ObjectOutput)
   private contents
   protected override object_output(output)
      output.object_start(self)
      if output.simple{contents} then
         output.traverse(contents)
      else
         output.iplus().nl().writes("holds ").traverse(contents).iminus().nl()
      output.object_end(self)
   end
   public new(contents) self.contents := contents; return end
end

procedure looped()
   local items
   return put(items := [], Tag(items))
end
"""


def test_equals_and_hash_ask_the_class(work):
    check(work, r"""
        equals(Tag([1], "a"), Tag([1], "b") | Tag([2], "a") | SubTag([1]))  ==> &null &null
        equals(Tag(1), Rival(1)) | equals(Rival(1), Tag(1)) | equals(Tag(1), 1) ==>
        equals(set(Tag(1, 1), [Tag(2, 2)]), set([SubTag(2)], Tag(1)))       ==> &null
        equals(table(, Tag(1, 1), Tag(2)), table(, Tag(1), Tag(2 | 3)))     ==> &null
        equals(looped(), looped())                                          ==> &null
        hash(Tag(1, 2)) = hash(SubTag(1, 3) | Tag(2)) & 0                   ==> 0
        equals(set(Pair(1, 2)), set(Pair(2, 1) | Pair(2, 2)))               ==> &null
        s := 2 to 4 & hash([[[1]]], s) ~= hash([[[2]]], s) & s              ==> 4
    """, TYPES)


def test_a_difference_that_a_hook_passes_over_is_not_taken_for_equality(work):
    check(work, r"""
        (f := [1], g := [2], equals([Pair(f, g), f], [Pair(g, f), g | f]))  ==> &null
    """, TYPES)


def test_clone_asks_the_class(work):
    check(work, r"""
        (L := [1], f := clone([L, g := Tag(L), g]), f[2].note)              ==> "copy"
        f[2].key === f[1] & f[3] === f[2] & f[1] ~=== L                     ==> list[1]
        clone([Awkward()])                                                  ==> error 635
    """, TYPES)


def test_a_hook_that_never_ends_meets_maxlevel(work):
    check(work, "equals(Awkward(), Awkward()) ==> error 311", TYPES)


def test_encode_and_decode_ask_the_class(work):
    check(work, r"""
        encode([f := Tag([5], "lost"), f], &no | &yes)      ==> "L2CTag|L1I5X2" "FL2CTag|L1I5X2"
        (f := decode("L2CTag|L1I5X2"))[1] === f[2] & f[1].note | f[1].key ==> "decoded" list[5]
        f[1].key := 1                                       ==> error 111
        decode("CTag|L2I5") | &why                          ==> "Char expected"
        encode(Tag(create 1)) | &why                        ==> "Type not encodable: co-expression"
        encode(Awkward()) | &why | &maxlevel                ==> "not today" 500
        decode("CAwkward|") | &why                          ==> "nor tomorrow"
    """, TYPES)


def test_a_selective_codec_keeps_the_fields_of_its_template(work):
    check(work, r"""
        encode(Saved(1, 2), &no | &yes)      ==> "CSaved|I2Sfirst|I1Sb|I2" "FCSaved|I2I1I2"
        Saved.log                            ==> "<>"
        decode("FCSaved|I2I1I2")             ==> object Saved(a=1;b=2;cache=list["stale",1])
        decode("CSaved|I2Sgone|I1Sfirst|I7") ==> object Saved(a=7;b=&null;cache=list["stale",7])
        decode("FCSaved|I1I1" | "CSaved|N")  ==>
        encode(Whole())                      ==> "CWhole|I2Sx|NSy|N"
        encode(Misnamed())                   ==> error "SelectiveObjectCodec: unknown field: z"
    """, TYPES)


def test_binary_text_and_streams(work):
    check(work, r"""
        encode(["a", "a|\n", u"\u0100", ""], , &yes)        ==> "L4Sa|Y3|a|\nZ2|\xc4\x80S|"
        decode("L2Y3|a|\nZ2|\xc4\x80")                      ==> list["a|\n",u"\u0100"]
        decode("Y4|abc" | "Z1|\xc4" | "Y1a" | "Y99999999999999999999|") ==>
        Encode(f := RamStream()).set_fast(&yes).begin(R(1)).begin(2) & f.str() ==> "FRR|2I1NFI2"
        Encode(f := RamStream()).begin([1, create 1]) | f.str()             ==> ""
        Encode(f).set_close_underlying(&yes).close() & f.str()              ==> error 219
        (f := Decode()).parse("FL1I1") | f.fast_flag                        ==> list[1] &yes
    """, TYPES)


def test_to_string_asks_the_class(work):
    check(work, r"""
        [f := Tag([1], 2), f]                    ==> list[object Tag(key=list[1]),ref object Tag]
        to_string(f, , , , &yes)                 ==> "object Tag(key=list[1];note=2)"
        to_string([f], , , 1 | 2)        ==> "list[object Tag]" "list[object Tag(key=list)]"
        to_string(Box(1 | [1]), 1)       ==> "object Box(1)" "object Box(\n holds list[1]\n)"
        to_string(table(0, 2, [3]), 1, &yes)     ==> "table;def=0{\n 2->\n  list[\n   3\n  ]\n}"
        ObjectOutputStream(f := RamStream()).set_depth(1).show([[1]]) & f.str() ==> "list[list]"
    """, TYPES)


def test_what_release_0_2_0_encoded_still_decodes(work):
    time = 'object util.Time(January 1, 2000 01:00:05 X)'
    zone = 'Cutil.Timezone|I2Soffset|I3600Sid|SX|'
    fields = 'Rutil.TimeFields|6Syear|I2000Smonth|I1Smday|I1Shour|I1Smin|I0Ssec|I5'
    named = f'Sseconds|I5Szone|{zone}Sfields|{fields}'
    fast = 'I5Cutil.Timezone|2I3600SX|Rutil.TimeFields|6I2000I1I1I1I0I5'
    check(work, f"""
        decode("L3Cutil.Time|I3{named}L0X5")[1 | 3]                 ==> {time} list[]
        decode("FCutil.Time|3{fast}")                               ==> {time}
        (f := decode("FCDated|4Sn|{fast}")).note | f.get_hour()     ==> "n" 1
        decode("CDated|I4Snote|Sn|{named}").note                    ==> "n"
        decode("FClang.Region|2I3I10").get_free()                   ==> 7
        decode("Cutil.Time|I1Sseconds|Sx|" | "FCutil.Time|3I5NN" | "FCutil.Time|2I5N") ==>
    """, "class Dated(Time) public note end")
