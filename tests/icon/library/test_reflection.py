"""What Class, Constructor, Proc, Prog and Coexpression say, beyond test_lang.py's first steps."""
import pytest
from icon.library.expressions import check

TYPES = """
global counter
record R(a,
         b)
class Late() private static init() counter := "begun" end end
abstract class A(HasClose)
   protected readable x
   public optional maybe()
   public static make() return Class.create_instance() end
end
final class B(A, NoCopy)
   public const k
   private static const LIMIT
   public static raw(finish)
      local made
      (made := Class.create_raw_instance()).k := 5
      return if /finish then made else Class.complete_raw_instance(made)
   end
   public static plain() return Class.create_instance() end
   public override close(p) end
   public new() return k := 1 end
end
procedure sample(p, q[])
   local r
   static t
   Prog.get_variable("r") := 2
   Prog.get_variable("t") := r + 1
   suspend Prog.get_variable("p" | "r" | "t" | "sample" | "&clock" | "absent")
end
procedure nested(n, x)
   return if n > 0 then nested(n - 1, [n]) else Coexpression.get_stack_info(, 3)
end
procedure stack_at(n)
   return if n > 0 then stack_at(n - 1) + 0 else Prog.get_stack_used()
end
"""


@pytest.fixture(params=[{}, {"TENON_GC_STRESS": "1"}], ids=["plain", "stressed"])
def heap(request):
    return request.param


def test_classes_give_their_flags_order_and_places(work, heap):
    check(work, r"""
        Class.get_class_flags(B | A | Late) | Class.Final | Class.Abstract ==> 512 2048 0 512 2048
        Class.get_field_flags(B, "k" | "x" | "LIMIT" | "absent")        ==> 68 136 98
        Class.get_field_flags(B, "close" | "new" | "maybe")             ==> 16389 1029 261
        Class.Method | Class.Special | Class.Removed | Class.Override   ==> 1 1024 8192 16384
        Class.get_name(Class.get_implemented_classes(B)) \ 3    ==> "A" "B" "lang.ObjectCodec"
        Class.get_field_names(B) \ 4 | Class.get_field_name(B, "2") ==> "k" "x" "LIMIT" "raw" "x"
        Class.get_n_fields(A) - Class.get_n_class_fields(A)             ==> 1
        (f := Class.get_location(B)).file === &file & 0                 ==> 0
        Class.get_field_location(B, "LIMIT" | "absent").line - f.line   ==> 2
        Constructor.get_field_location(R, 2).line - Constructor.get_location(R).line ==> 1
        Class.is_by_name(B(), A | Late) | (Class.get_program(B) === &main & 0) ==> &null 0
        Class.getq(B(), "k" | "LIMIT" | "absent") | &why                ==> 1 ""
        Class.getf(1, "k")                                              ==> error 624
        Class.ensure_initialized(Late) & counter                        ==> "begun"
        B().maybe                       ==> methp(object B(k=1;x=&null),optional method)
    """, TYPES, env=heap)


def test_a_class_makes_its_own_objects_without_new(work, heap):
    check(work, r"""
        B.raw(&yes) | B.plain()         ==> object B(k=5;x=&null) object B(k=&null;x=&null)
        B.raw().k := 6                  ==> 6
        B.raw(&yes).k := 6              ==> error 111
        B.plain().k := 6                ==> error 111
        A.make()                        ==> error 605
        Class.create_raw_instance()     ==> error 627
        Class.complete_raw_instance(B)  ==> error 602
    """, TYPES, env=heap)


def test_procedures_give_their_kinds_and_locals(work, heap):
    check(work, r"""
        Proc.get_kind(sample | trim | proc("&pos") | proc("+", 2) | Math.sin) ==> 0 1 2 3 1
        Proc.Operator | Proc.Argument | Proc.Static                     ==> 3 0 2
        Proc.get_local_names(sample | B().close | trim) ==> "p" "q" "r" "t" "self" "p"
        Proc.get_n_locals(sample | trim) | Proc.get_n_dynamics(sample)  ==> 4 1
        Proc.get_n_statics(sample) | Proc.get_local_kind(sample, 2 to 5) ==> 1 0 1 2
        Proc.get_local_index(sample, "r" | -1 | 0 | "z") | Proc.get_local_name(sample, 2)
            ==> 3 4 "q"
        Proc.get_local_location(sample, "t").line - Proc.get_location(sample).line ==> 2
        Proc.get_location(trim) | &why          ==> "Proc not a procedure, has no location"
        Proc.get_field_name(B.raw | sample) | Proc.get_field_index(B.raw) ==> "raw" 4
        Proc.get_package(write | sample | proc("...", 3))               ==> "io"
        Proc.for_name("+", 2 | 3) | Proc.for_name("counter" | "&pos")
            ==> operator binary + keyword &pos
    """, TYPES, env=heap)


def test_the_program_lists_its_globals_and_built_ins(work, heap):
    check(work, r"""
        Prog.get_global_names() \ 5                     ==> "A" "B" "Late" "R" "abs"
        Prog.get_global_name(Prog.get_global_index("io.write" | "absent")) ==> "io.write"
        Prog.get_global_index(-1) - Prog.get_n_globals() | Prog.get_global(2) ==> 0 class B
        Prog.get_global_flags("counter" | "R" | "trim" | "exception.thrown") ==> 0 1 9 6
        (Prog.get_global("counter") := 3) & counter                     ==> 3
        Prog.get_global("exception.thrown") := 3                        ==> error 111
        Prog.get_global("exception.next_result") | Prog.get_global("trim") ==> function trim
        Prog.get_named_global("counter" | "R")                          ==> constructor R
        Prog.get_global("R", 1)                                         ==> error 118
        Prog.get_global_location("R" | "trim").line - Constructor.get_location(R).line ==> 0
        *List{Prog.get_functions()} | Prog.get_functions() \ 2  ==> 80 function abs function any
        Prog.get_operators() \ 2                        ==> operator unary ! operator binary !
        Prog.get_keywords() \ 2                         ==> keyword &ascii keyword &break
        Prog.get_operator("*" | "trim", 2) | Prog.get_keyword("&no" | "no")
            ==> operator binary * keyword &no
        Prog.eval_keyword("&level" | "&fail" | "&digits" | "pos")       ==> 1 &digits error 637
        sample(1)                                                       ==> 1 2 3
        Prog.load("other") | &why       ==> "Tenon cannot load one program into another"
    """, TYPES, env=heap)


def test_the_program_measures_itself(work, heap):
    check(work, r"""
        (s := Prog.get_collection_info().user_requests, collect(), 0)   ==> 0
        Prog.get_collection_info().user_requests - s                    ==> 1
        Prog.get_global_collection_count() >= 1                         ==> 1
        (s := Prog.get_allocation_info().string_total, *repl("a", 99999)) ==> 99999
        Prog.get_allocation_info().string_total - s >= 99999            ==> 99999
        stack_at(50) - stack_at(0) > 500                                ==> 500
        0 <= Time.get_system_micros() - Prog.get_startup_micros() < 10 ^ 9 ==> 1000000000
        Internal.compare(1, 2 | 1 | &null) | Internal.order(&null | 2 ^ 70 | B()) ==> -1 0 1 0 2 15
    """, TYPES, env=heap)


def test_coexpressions_describe_their_calls(work, heap):
    check(work, r"""
        (L := nested(5))[2 | 3].proc | *L       ==> "procedure nested" "procedure nested" 3
        L[3].args | L[3].line - Proc.get_location(nested).line  ==> list["1","list(1)"] 1
        (f := Coexpression.get_current_frame_info(create 1)).proc | f.line
            ==> "procedure main" &null
        Coexpression.get_level(&null | &main)                           ==> 1 2
        Coexpression.is_main(&main | &null | create 1)                  ==> &null
        Coexpression.get_activator(&current | create 1) === &main & 0   ==> 0
        Coexpression.get_level(1)                                       ==> error 118
    """, TYPES, env=heap)


def test_a_traceback_can_be_asked_for(work):
    done = work.icon("""import lang
        procedure inner(n) Coexpression.traceback().traceback(create 1) end
        procedure main() inner(7) end
    """)
    lines = [line.split(" in ")[0] for line in done.stderr.splitlines()]
    assert lines == ["Traceback:", "co-expression#1 activated by co-expression#1", "   main()",
                     "   inner(7) from line 3", "   at line 2",
                     "Traceback:", "co-expression#2 (never activated)"]
