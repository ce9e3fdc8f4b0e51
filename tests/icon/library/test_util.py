"""Packages util, posix, exception and ipl.pdco."""
import pytest
from icon.library.expressions import check


def test_mathematics(work):
    check(work, r"""
        Math.PI | Math.E | Math.sqrt(2.25) | Math.log(8, 2) ==> 3.141592654 2.718281828 1.5 3.0
        Math.sin(Math.dtor(30)) | Math.cos(0) | Math.tan(0) | Math.exp(0) ==> 0.5 1.0 0.0 1.0
        Math.rtod(Math.asin(1) | Math.acos(1) | Math.atan(1, &null | -1)) ==> 90.0 0.0 45.0 135.0
        Math.sqrt(-1)                                         ==> error 205
        Math.log(0)                                           ==> error 205
        Math.exp(100000)                                      ==> error 204
        Math.sin("a")                                         ==> error 102
        Format.int_to_string(255 | 0 | 2 ^ 64)                ==> "FF" "0" "10000000000000000"
        Format.int_to_string(-5, 2, 6 | 1)                    ==> "-000101" "-101"
        Format.string_to_int("-ff" | "z")                     ==> -255
    """)


def test_failure_carries_a_reason_and_arguments_are_checked(work):
    check(work, r"""
        error("x") | error_if(&null, 4) | error_if("e", 4) | &why ==> 4 "e"
        (&why := "(errno=2) (x=-3)(y=4)(z=q)") & errno() | errno("y") ==> 2 -3 4 4
        need_integer("3", 3, 3) | need_real(1) | need_string(1) | need_ucs(1) ==> 3 1.0 "1" u"1"
        need_cset(1) | need_flag(&yes | &no) | need_list([])  ==> '1' &yes &null list[]
        need_integer(5, 1, 4)     ==> error "Integer value out of valid range (>= 1 and <= 4)"
        need_real(2, 1, 2) | need_real(0, 1) ==> 2.0 error "Real value out of valid range (>= 1)"
        need_numeric(3, , 2.5)             ==> error "Numeric value out of valid range (<= 2.5)"
        need_integer("a")                                     ==> error 101
        need_flag(1)                                          ==> error 171
        need_ucs("\xff")                                      ==> error 128
        need_list(1)                                          ==> error 108
    """)


def test_use_closes_what_it_opened(work):
    check(work, r"""
        use{1, 2, f := 3} | f | use{1, 2, &fail}              ==> 2 3
        use{f := RamStream(), 1 to 3} | f.str()               ==> 1 error 219
        use{f := RamStream(), error("no")} | &why | f.str()   ==> "no" error 219
        use{&fail, 1} | use{RamStream()}                      ==> &null
        use{f := open("/dev/full", "w"), write(f, 1)} | errno() ==> 28
        List{1 to 3} | List{&fail}                            ==> list[1,2,3] list[]
    """)


def test_exceptions(work):
    check(work, r"""
        throw("x")                                    ==> error "throw() with no handler: x"
        try{1 to 2} | try{3 | throw([4]) | 5} | thrown        ==> 1 2 3 list[4]
        type(thrower) | eclear() | thrown | thrower           ==> "co-expression" &null &null
        try{try{throw(1)} | rethrow()} | thrown               ==> 1
        try{every try{1 to 2} do throw(2)} | thrown           ==> 2
        try1{1 to 3} | try1{&fail} | try1{throw("x")} | &why  ==> 1 &null "x"
        try{read(BufferStream(Throwing()))} | thrown          ==> "from a stream"
    """, """
        class Throwing(Stream)
           public override in(n) throw("from a stream") end
           public override get_mode() return READ end
        end
    """)


@pytest.mark.posix
def test_the_environment_and_processes(work):
    check(work, r"""
        System.getenv("UNSET") | System.setenv("A", "b").getenv("A") ==> "b"
        read(open("echo $A", "p")) | System.unsetenv("A").getenv("A") ==> "b"
        read(open("echo $PPID", "p")) - System.getpid() | Errno.ENOENT ==> 0 2
        if (s := System.fork()) = 0 then exit(3) else (f := System.wait(s)).reason ==> "exited"
        f.pid - s | f.param                                   ==> 0 3
        if (s := System.fork()) = 0 then exit(delay(9999)) else "forked" ==> "forked"
        System.kill(s, Signal.SIGKILL).wait(s).param          ==> 9
    """)


def test_try_passes_on_variables(work):
    check(work, "(L := [1]) & (try{L[1]} := 3) & L ==> list[3]")


def test_numbers_are_formatted(work):
    check(work, r"""
        N(1 | -1.5 | 1e-20 | 999.99999)         ==> "1.0000" "-1.5000" "0.0000" "1000.0000"
        N(2.5 | 0.5 | 0.04 | 10 ^ 20 + 1, 0)    ==> "3" "1" "0" "100000000000000000001"
        N(1.0 / 3, 17) | N(0.005 | 0.0004, 2)   ==> "0.33333333333333300" "0.01" "0.00"
        N(123 | -1234567.891, 1, '+,')          ==> "+123.0" "-1,234,567.9"
        N(0 | 9999 | 0.00123 | 1.25e300, 2, 'e') ==> "0.00e+0" "1.00e+4" "1.23e-3" "1.25e+300"
        N(10.1 | 7, 3, 'z' | 'sE')              ==> "10.1" "1.01 E+1" "7.0" "7.0  E+0"
        Format.int_to_words(0 | 42 | -1005)     ==> "Zero" "Forty-Two" "Minus One Thousand and Five"
        Format.int_to_words(2 * 10 ^ 9 + 300)   ==> "Two Thousand Million Three Hundred"
    """, "procedure N(a[]) return Format.numeric_to_string ! a end")


def test_escapes_are_undone_and_made(work):
    check(work, r"""
        Format.unescape("a\\tb\\x414\\101\\^a" | u"\\u0100") ==> "a\tbA4A\x01" u"\u0100"
        Format.unescape("a\\" | "\\x" | "\\400" | "\\U110000" | u"\\xe9") ==>
        Format.cset_unescape("a-c\\-\\u0100" | "-a" | "c-a" | "a-") ==> '\-abc\u0100' '\-a' ''
        Format.shell_escape("a b's" | "" | "\n\x01")     ==> "a\\ b\\'s" "$''" "$'\\n'$'\\x01'"
    """)
