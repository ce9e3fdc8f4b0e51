/* A mistake is reported at its place, with its cause. */
#include "tests/unit/rtl/fixture.h"

#define BODY(statements) "function f(x) body { " statements " fail; } end"
#define FOREIGN "#passthru #include <foreign.h>\n"

static void a_missing_end_names_the_function_that_lacks_it(void **state)
{
    (void)state;
    assert_string_equal(refused("function f()\n  body { fail; }\n\nfunction g()\n", "error"),
                        "t.r:4:1: error: expected 'end', found 'function'\n"
                        "function g()\n"
                        "^~~~~~~~\n"
                        "t.r:1:1: note: function 'f' begins here\n"
                        "function f()\n"
                        "^~~~~~~~\n");
    refused("function f() body { fail; }", "expected 'end', found the end of the file");
    refused("handle H { int x; }\nfunction f()", "t.r:1:1: note: handle 'H' begins here");
}

static void a_missing_brace_is_traced_by_the_indentation(void **state)
{
    const char *messages = refused("function f()\n"
                                   "  body {\n"
                                   "    if (1) {\n"
                                   "      fail;\n"
                                   "  }\n"
                                   "end\n",
                                   "t.r:6:1: error: expected '}', found 'end'");

    (void)state;
    assert_contains(messages, "t.r:2:8: note: to match this '{'");
    assert_contains(messages, "t.r:3:12: note: the indentation suggests");
    refused("int g(void) {\nfunction f() body { fail; } end", "t.r:2:1: error: expected '}'");
    refused("function f() body { fail;\ncleanup { } end", "t.r:2:1: error: expected '}'");
    refused(BODY("g(1, (2);"), "t.r:1:23: note: to match this '('");
}

static void a_missing_semicolon_is_shown_where_it_belongs(void **state)
{
    (void)state;
    refused("function f() body {\n int a = 1\n fail; } end", "t.r:2:11: error: expected ';'");
    refused("function f() body {\n g(1)\n return; } end", "t.r:2:6: error: expected ';'");
    refused("function f() body {\n int a\n int b; } end", "t.r:2:7: error: expected ';'");
    refused("function f() body {\n fail\n } end", "t.r:2:6: error: expected ';' after 'fail'");
    refused("struct s { int a; }\nfunction f()", "t.r:1:20: error: expected ';'");
}

static void the_habits_of_c_and_icon_get_a_hint(void **state)
{
    (void)state;
    refused("function f(x) if (x) then", "an action's test has no parentheses");
    refused("function f(x) if !is:null(x) runerr(1)", "expected 'then' or '&&', found 'runerr'");
    refused("function f(x) if is:null(x) then return x;", "statements go inside 'body { }'");
    refused("function f(Integer x)", "'Integer' is not a type of RTL");
    refused("function f(void)", "written '()'");
    refused("functon f(x) body { fail; } end", "does not begin with 'function'");
    refused("operator{1} + plus(x, y)", "cannot define an operator");
    refused(BODY("return integer(1);"), "write 'C_integer e'");
    refused(BODY("return g() ? x : C_integer 1;"), "can only be a whole result");
    refused("int g(void) { runerr(101); }", "use ReturnErrVal");
    refused("int g(void) { suspend nulldesc; }", "belongs in an RTL function");
    refused("int g(void) { return C_integer 1; }", "this one is C");
    refused("static tended struct descrip d;", "add_root");
    refused(BODY("tended int n;"), "only a descriptor or a pointer");
    refused(BODY("break;"), "not inside a loop or a switch");
}

static void a_second_definition_shows_the_first(void **state)
{
    (void)state;
    assert_contains(
        refused(BODY("") "\n" BODY(""), "t.r:2:10: error: function 'f' is defined twice"),
        "t.r:1:10: note: the first definition is here");
    refused("function f(a, b[a])", "two parameters called 'a'");
    refused("function f() returns (a, a)", "two columns called 'a'");
    refused("handle H {} end handle H {} end", "handle 'H' is defined twice");
}

static void falling_off_the_end_is_an_error_only_when_it_is_certain(void **state)
{
    (void)state;
    refused("function f() body { puts(\"a\"); } end", "'f' reaches its end without");
    refused("function f() body { suspend nulldesc; } end", "a generator ends with 'fail;'");
    refused("function f(x) if !is:null(x) then runerr(1) body { } end", "reaches its end");

    struct translation possible = translate("function f(x) body { if (g()) fail; } end");
    assert_true(possible.succeeded);
    assert_contains(possible.messages, "warning: 'f' may reach its end");

    accepted("function f() body { for (;;) { switch (g()) { case 1: break; } } } end");
    accepted("function f() body { while (1) suspend nulldesc; } end");
    accepted("function f() body { switch (g()) { case 1: fail; break; default: syserr(0); } } end");
    accepted("static void die(void) { exit(1); } function f() body { die(); } end");
    accepted("_Noreturn void die(void); function f() body { die(); } end");
}

static void conversions_are_checked_along_each_path(void **state)
{
    (void)state;
    refused("function f(x) if cnv:C_integer(x) then {} body { return x; } end",
            "conflicting conversions for 'x'");
    accepted("function f(x) if cnv:C_integer(x) then {} body { fail; } end");
    refused("function f(C_integer x) body { if (is:null(x)) fail; fail; } end",
            "no longer a descriptor");
    refused("function f(underef x) if cnv:string(x) then", "cannot be converted in place");
    refused("function f(a[n]) if cnv:C_integer(a[0]) then", "give a destination");
    refused("function f(a[n], b)", "must be last");
    refused(BODY("cnv:C_integer(x);"), "only actions convert in place");
    refused(BODY("cnv:list(x, x);"), "nothing converts to list");
    refused(BODY("is:lst(x);"), "'lst' is not a type of RTL");
    refused(BODY("cnv:(exact)real(x, x);"), "can be exact");
}

static void an_ambiguous_declaration_asks_for_the_type(void **state)
{
    (void)state;
    refused(BODY("int p; { thing (*p)(int); }"), "say so with '-t thing'");
    accepted(BODY("thing (*p)(int); other *q; third r;"));
}

static void what_cannot_outlive_a_suspend_says_so(void **state)
{
    (void)state;
    assert_contains(refused(BODY("int n = 2; char a[n];\nsuspend x;"),
                            "a variable-length array cannot live across a suspend"),
                    "t.r:2:1: note: the suspend is here");
    refused(BODY("char *p = strcpy(alloca(4), \"a\"); suspend x; g(p);"), "memory on the C stack");
    refused(BODY("if (setjmp(b)) fail; while (g()) suspend x;"), "a setjmp cannot live");
    refused(BODY("for (;;) { if (n++) setjmp(b); g(); suspend x; }"), "a setjmp cannot live");
    refused(BODY("for (;;) { if (setjmp(b)) fail; suspend x; g(); }"), "a setjmp cannot live");
    accepted(BODY("for (;;) { if (setjmp(b)) fail; if (!g()) break; suspend x; }"));
    accepted(BODY("if (setjmp(b)) fail; g(); suspend x; setjmp(b); g();"));
    accepted(BODY("if (setjmp(b)) fail; g(); for (;;) suspend x;"));
    refused(BODY("for (;;) { suspend x; p = alloca(4); }"), "memory on the C stack");
    refused(BODY("again: suspend x; p = strdupa(p); goto again;"), "memory on the C stack");
    accepted(BODY("suspend x; g(alloca(4));"));
    refused(BODY("char *p = (char *)alloca(4); suspend x; g(p);"), "memory on the C stack");
    refused(BODY("int n __attribute__((cleanup(g))); suspend x;"), "a cleanup attribute");
    refused(BODY("g(1 + ({ suspend x; 1; }));"), "inside a statement expression");
    refused(FOREIGN BODY("FOR_EACH(i) { suspend x; }"), "cannot suspend inside 'FOR_EACH'");
    accepted(BODY("int n = 2; char a[sizeof n * 2 + sizeof(x) + ElemCount(&n)]; suspend x;"));
}

static void descriptors_and_c_values_are_not_mixed_up(void **state)
{
    (void)state;
    refused(BODY("return 0;"), "t.r:1:29: error: 0 is a C value: say what it is to become");
    refused(BODY("int n = 1; suspend n;"), "'n' is a C value");
    refused(BODY("return C_string x;"), "'x' is a descriptor, which is a result as it stands");
    refused(BODY("return list(&x);"), "leave out 'list'");
    refused(BODY("dptr p = &x; g(is:null(p));"), "'p' is a C value or a pointer");
    refused("function f(C_integer n) body { return C_integer IntVal(n); } end",
            "no longer a descriptor");
    refused(BODY("g(is:int(x));"), "'int' is not a type of RTL");
    refused(BODY("type_case x of { list: g(); break; }"), "an arm is one statement");
    refused("function f() body { char *p = g(); fail; } cleanup { free(p); } end",
            "move it to 'declare { }'");
    accepted(BODY("static struct descrip cell; return named_var(&cell);"));
}

static void unlocked_code_keeps_away_from_the_runtime(void **state)
{
    (void)state;
    refused(BODY("unlocked { why(\"a\"); }"), "'why' needs the runtime");
    refused(BODY("unlocked { g(StrLoc(x)); }"), "'StrLoc' needs the runtime");
    refused(BODY("unlocked { if (is:null(x)) g(); }"), "'is' needs the runtime");
    refused(BODY("unlocked { tenon_collect(0); }"), "'tenon_collect' needs the runtime");
    refused(BODY("unlocked { unlocked { } }"), "'unlocked' needs the runtime");
    refused(
        "static void g(void) { why(0); } static void h(void) { g(); }" BODY("unlocked { h(); }"),
        "'h' needs the runtime");
    refused("static void g(void);" BODY("unlocked { g(); }") " static void g(void) { why(0); }",
            "'g' needs the runtime");
    refused(BODY("unlocked { fail; }"), "'fail' cannot leave 'unlocked'");
    refused(BODY("unlocked { suspend x; }"), "'suspend' cannot leave 'unlocked'");
    refused(BODY("for (;;) unlocked { break; }"), "'break' cannot leave 'unlocked'");
    refused(BODY("unlocked { goto out; } out:"), "'goto' cannot leave 'unlocked'");
    refused("int g(void) { unlocked { return 1; } }", "'return' cannot leave 'unlocked'");
    refused(BODY("goto in; unlocked { in:; }"), "cannot jump into 'unlocked'");
    accepted(BODY("unlocked { again: for (;;) break; if (g()) goto again; }"));
}

static void the_additions_are_refused_where_they_cannot_work(void **state)
{
    (void)state;
    refused("function f() body { fail; } cleanup { return; } end", "cannot be used in a cleanup");
    refused("function f() declare { g(); }", "holds only declarations");
    refused(BODY("switch (1) { every x() do { case 1:; } }"), "cannot jump into 'every'");
    refused(BODY("every x := x do ;"), "expected '(' and the arguments, or '!'");
    refused(BODY("void *p = new Missing;"), "'Missing' is not a handle type");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_missing_end_names_the_function_that_lacks_it),
        cmocka_unit_test(a_missing_brace_is_traced_by_the_indentation),
        cmocka_unit_test(a_missing_semicolon_is_shown_where_it_belongs),
        cmocka_unit_test(the_habits_of_c_and_icon_get_a_hint),
        cmocka_unit_test(a_second_definition_shows_the_first),
        cmocka_unit_test(falling_off_the_end_is_an_error_only_when_it_is_certain),
        cmocka_unit_test(conversions_are_checked_along_each_path),
        cmocka_unit_test(an_ambiguous_declaration_asks_for_the_type),
        cmocka_unit_test(what_cannot_outlive_a_suspend_says_so),
        cmocka_unit_test(descriptors_and_c_values_are_not_mixed_up),
        cmocka_unit_test(unlocked_code_keeps_away_from_the_runtime),
        cmocka_unit_test(the_additions_are_refused_where_they_cannot_work),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
