"""Tenon shares its process: with a limit on address space, with copies of itself, with Valgrind."""
import shutil

import caps
import pytest
from harness import BUILD

HOARD = """
    /* So that a stale pointer to the list keeps nothing. */
    static word emptied(dptr all) {
        word size = ListBlk(*all).size;
        for (word i = 1; i <= size; i++)
            *get_element(all, i) = nulldesc;
        return size;
    }

    function strings(C_integer megabytes) body {
        struct descrip all, one;
        create_list(0, &all);
        while (megabytes--) {
            MakeStr(memset(alcstr(NULL, 1000000), 'x', 1), 1000000, &one);
            list_put(&all, &one);
        }
        return C_integer emptied(&all);
    } end

    function lists(C_integer megabytes) body {
        struct descrip all, one;
        create_list(0, &all);
        while (megabytes--) {
            create_list(62000, &one);
            list_put(&all, &one);
        }
        return C_integer emptied(&all);
    } end
"""

# Opens each runtime that is named, has it fill its heap, then takes address space for itself.
HOST = r"""
    #include <dlfcn.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <sys/mman.h>
    #include <tenon.h>
    #define CALL(name) ((__typeof__(name) *)dlsym(runtime, #name))

    int main(int argc, char **argv) {
        static char text[2 << 20];
        for (int i = 2; i < argc; i++) {
            void *runtime = dlopen(argv[i], RTLD_NOW);
            tenon_value list, string;
            if (!runtime)
                return puts(dlerror());
            if (!CALL(tenon_new_structure)(TENON_LIST, 100000, &list))
                return 2;
            for (int n = 0; n < 4; n++)
                if (!CALL(tenon_from_bytes)(text, sizeof text, &string) ||
                    !CALL(tenon_add)(list, string))
                    return 3;
        }
        return mmap(NULL, (size_t)atoi(argv[1]) << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS,
                    -1, 0) == MAP_FAILED;
    }
"""


@pytest.mark.unsanitized
def test_twenty_runtimes_leave_most_of_a_limit_to_their_host(work):
    work.write("host.c", HOST)
    work.output("cc", f"-I{BUILD}/include", "host.c", "-ldl", "-o", "host")
    copies = [shutil.copy(BUILD / "lib/libtenon.so", work.path / f"{i}.so") for i in range(20)]
    work.output("./host", "1600", *copies, preexec_fn=caps.megabytes(2048))


@pytest.mark.unsanitized
def test_strings_and_then_blocks_can_each_have_most_of_a_limit(work):
    plugin = work.plugin(HOARD)
    printed = work.output(BUILD / "tests/example_embed", plugin, "750", "strings/1", "750",
                          "lists/1", "750", "strings/1", preexec_fn=caps.megabytes(1000))
    assert printed == "750 750 750\n"


@pytest.mark.unsanitized
def test_going_past_a_limit_is_an_error(work):
    done = work.run("tenon", "call", work.plugin(HOARD), "lists", "2000",
                    preexec_fn=caps.megabytes(500))
    assert (done.returncode, "Out of memory" in done.stderr) == (1, True)


# Its frame, its stack and its handle all have bytes that were never written.
UNWRITTEN = """
    handle Note { char *text; struct { char c; long n; } padded; } cleanup { free(self->text); } end

    function churn(C_integer rounds) body {
        char spare[300];
        struct descrip junk, all;
        Note note = new Note;
        __typeof__(note->padded) padded;
        padded.c = padded.n = 1;
        note->padded = padded;
        note->text = malloc(8);
        create_list(0, &all);
        while (rounds--) {
            spare[0] = 'a';
            for (int i = 0; i < 3000; i++)
                bytes2string(spare, 1, &junk);
            list_put(&all, &junk);
            unlocked { spare[1] = 'b'; }
            collect(User);
            suspend C_integer ListBlk(all).size * note->padded.n;
        }
        fail;
    } end

    function mistaken() body {
        int *never_set = malloc(sizeof *never_set);
        volatile int copy = *(volatile int *)never_set;
        free(never_set);
        collect(User);
        if (copy == 12345)
            puts("what luck");
        return nulldesc;
    } end
"""
VALGRIND = ["valgrind", "--quiet", "--error-exitcode=99", "--leak-check=full"]


@pytest.mark.unsanitized
def test_valgrind_is_quiet_about_correct_programs_only(work):
    plugin = work.plugin(UNWRITTEN)
    work.write("main.icn", f"""
        import io, lang
        procedure main()
            local churn, t
            churn := Proc.load("{plugin}", "churn")
            t := table()
            every t[1 to 500] := [repl("ab", 2000)]
            every write(churn(3))
        end
    """)
    for command in ([BUILD / "tests/example_embed", plugin, "3", "churn/1"],
                    [BUILD / "bin/tenon", "call", plugin, "churn", "3"],
                    [BUILD / "bin/tenon", "run", "main.icn"]):
        done = work.run(*VALGRIND, "--trace-children=yes", *command)
        assert (done.returncode, done.stdout, done.stderr) == (0, "1\n2\n3\n", "")
    done = work.run(*VALGRIND, BUILD / "bin/tenon", "call", plugin, "mistaken")
    assert done.returncode == 99 and "uninitialised" in done.stderr
