/* The prototype parser: what it takes, what it refuses, and where it says the fault is. */
#include <stdlib.h>
#include <string.h>

#include "plugins/ffi/prototype/prototype.h"
#include "support/buffer.h"
#include "tests/unit/support/fixture.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The function's types in a row, or what is wrong. */
static const char *read_function(struct arena *arena, const char *text, size_t length)
{
    struct buffer row = {.arena = arena};
    struct c_unit unit;
    const char *problem = c_parse(arena, arena, text, length, C_ONE_FUNCTION, &unit);

    if (problem)
        return problem;

    const struct c_type *type = unit.declarations->type;

    buffer_printf(&row, "%s %s", c_describe(type->target).text, unit.declarations->symbol);
    for (int i = 0; i < type->n_members; i++)
        buffer_printf(&row, "|%s%s", c_describe(type->members[i].type).text,
                      type->members[i].bound.constant ? "#" : "");
    return buffer_text(&row);
}

static const char *const cases[][2] = {
    {"long unsigned int f(signed, char signed, short int s, long long, long double);",
     "unsigned long f|int|signed char|short|long long|long double"},
    {"\xEF\xBB\xBF#include <unistd.h>\r\n\r\nssize_t\tread(int\xC2\xA0"
     "fd, void buf[.count],\r\n"
     " size_t count); // \xC3\xA9\r\n",
     "ssize_t read|int|void *#|size_t"},
    {"ssize_t read(size_t n; int fd, void buf[n], size_t n)", "ssize_t read|int|void *#|size_t"},
    {"char *strcat(char dst[restrict strlen(.dst) + 1], const char *restrict src)",
     "char * strcat|char *|const char *"},
    {"extern __pid_t f (const char *__restrict __s) __THROW __nonnull ((1)) __asm__ (\"\" \"g\");",
     "pid_t g|const char *"},
    {"[[noreturn]] void exit(int /* status */) __attribute__((cold));", "void exit|int"},
    {"SQLITE_API int WINAPI f(_In_ sqlite3 *, FILE **_Nullable, char *const argv[])",
     "int f|sqlite3 *|FILE **|char *const *"},
    {"void (*signal(int, void (*)(int)))(int)", "function * signal|int|function *"},
    {"#define N 4\n#define HIDDEN\nenum e { A = N << 1, B }; typedef int row[B];"
     "HIDDEN enum e f(row r, row *s, _Bool (b))",
     "int f|int *#|int[9] *|bool"},
    {"ZEXTERN const char FAR * ZEXPORT f OF((int (*)(void), int n));",
     "const char * f|function *|int"},
    {"SQLITE_API SQLITE_DEPRECATED int STDCALL f(void (XMLCALL *)(int));", "int f|function *"},
    {"ldiv_t f(ldiv_t, const div_t *)", "struct ldiv_t f|struct ldiv_t|const struct div_t *"},
    {"typedef short div_t; div_t f()", "short f"},
#ifdef _WIN32
    {"HANDLE f(LPCSTR, LPDWORD)", "void * f|const char *|DWORD *"},
#else
    {"sighandler_t f(iconv_t, speed_t, __compar_fn_t)", "function * f|void *|speed_t|function *"},
#endif
    {"int f(...)", "column 7: '...' needs a parameter before it"},
    {"", "column 1: expected a function, but the text ends"},
    {"int f(int", "column 10: expected ',' or ')', but the text ends"},
    {"int f(uLong x)", "column 7: unknown type 'uLong': put its typedef first"},
    {"int f(int,\n /* \xC3\xA9 */ )", "line 2, column 10: expected a type, but found ')'"},
    {"long float f()", "column 1: these keywords do not make a type"},
    {"int x;", "column 5: 'x' is declared as a variable, not a function"},
    {"int f(), g()", "column 10: 'g' is a second function: load_all takes several"},
    {"int f(struct s)", "column 7: the size of struct s is not known: put its definition first"},
    {"struct s { struct s x; }",
     "column 21: the size of struct s is not known: put its definition first"},
    {"struct s { int x : 1; }", "column 18: bit-fields are not supported"},
    {"struct __attribute__((packed)) s", "column 23: the attribute 'packed' is not supported"},
    {"#pragma pack(1)", "column 1: only #include and #define lines are supported"},
    {"double complex f()", "column 8: 'complex' is not supported"},
    {"typedef int a[1 / 0]", "column 17: this '/' has no 32-bit result"},
    {"typedef int a[1 << 30]", "column 14: this type is larger than 2147483647 bytes"},
    {"int f(out char *s)", "column 7: 'out' needs a size here, as in name[64] or name[.size]"},
    {"int f() /*", "column 9: this comment has no end"},
};

static void pasted_forms_are_read_and_faults_are_placed(void **state)
{
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(read_function(*state, cases[i][0], strlen(cases[i][0])), cases[i][1]);
}

static void deep_nesting_is_refused(void **state)
{
    static const char *const nests[][2] = {
        {"int ", "("}, {"int ", "*"}, {"", "int f("}, {"", "struct {"}, {"enum { A =", "-("}};

    for (size_t i = 0; i < COUNT(nests); i++) {
        struct buffer text = {.arena = *state};

        buffer_puts(&text, nests[i][0]);
        while (text.length < 50000)
            buffer_puts(&text, nests[i][1]);
        assert_non_null(
            strstr(read_function(*state, text.bytes, text.length), "more than 64 deep"));
        arena_free(*state);
    }
}

/* Each text is in memory of just its size, so that a sanitizer sees any read past it. */
static void every_prefix_is_read_or_refused_with_a_column(void **state)
{
    for (size_t i = 0; i < COUNT(cases); i++)
        for (size_t length = 1; length <= strlen(cases[i][0]); length++) {
            char *text = arena_adopt(*state, malloc(length));
            struct c_unit unit = {0};
            const char *problem = c_parse(*state, *state, memcpy(text, cases[i][0], length), length,
                                          length % C_GOALS, &unit);

            assert_true(problem ? strstr(problem, "column ") != NULL : unit.count > 0);
            arena_free(*state);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(pasted_forms_are_read_and_faults_are_placed),
        ARENA_TEST(deep_nesting_is_refused),
        ARENA_TEST(every_prefix_is_read_or_refused_with_a_column),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
