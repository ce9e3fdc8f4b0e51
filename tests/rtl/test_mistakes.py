"""A caller's mistakes and accidents, against a plugin in Object Icon's older manner."""
import pytest
from harness import python_host
from loader.making import icon_lines

PLUGIN = r"""
#passthru #include <stdbool.h>
#define SUM(...) sum((int[]){__VA_ARGS__, 0})

static word held;

static int sum(const int *terms) { return *terms ? *terms + sum(terms + 1) : 0; }

function holding() body { return C_integer held; } end

function Box_open() body { return C_integer (word)safe_zalloc(8); } end

function Box_close(self)
    body {
        dptr slot = c_get_instance_data(&self, (dptr)&ptrf, NULL);

        if (is:null(*slot))
            runerr(219, self);
        free((void *)IntVal(*slot));
        *slot = nulldesc;
        return self;
    }
end

function greedy(C_string kind)
    declare { char *memory; }
    body {
        const word terabyte = (word)1 << 40;
        struct descrip list;

        memory = safe_malloc(1);
        held++;
        if (strcmp(kind, "string") == 0)
            return string(terabyte, alcstr(NULL, terabyte));
        if (strcmp(kind, "list") != 0)
            runerr(205, kind);
        create_list(terabyte / sizeof list, &list);
        return list;
    }
    cleanup { free(memory); held--; }
end

function modern()
    body {
        bool odd = true;

        for (int i = 1; i <= 2; i++, odd = !odd)
            suspend C_integer SUM(i, 10, odd * 100 + 100);
        fail;
    }
end
"""

PROGRAM = """
import io, lang
class Box()
   private ptr
   private static init() Class.load_library("./lib.so") end
   private static native open()
   public native close()
   public new() return ptr := open() end
end
procedure native_function(name) return Proc.load("./lib.so", name) end
procedure error_of(call)
   errorclear()
   &handler := &current
   @call
   return write(&errornumber | &errortext | "none")
end
procedure main()
   local x
   {}
end
"""


@pytest.fixture(scope="module")
def lib(module_work):
    return python_host().load(module_work.plugin(PLUGIN))


@pytest.fixture
def printed(module_work, lib):
    return lambda statements: icon_lines(module_work, PROGRAM.format(statements))


def test_a_method_called_on_what_is_no_object_is_a_type_error(printed):
    assert printed('every x := &null | 1 | "s" | [] | Box do '
                   'error_of(create native_function("Box_close")(x))') == ["602"] * 5


def test_an_authors_own_check_for_a_closed_handle_works(printed):
    assert printed("x := Box(); every 1 to 2 do error_of(create x.close())") == ["none", "219"]


def test_an_error_that_the_program_survives_runs_the_cleanup(printed):
    assert printed('every 1 to 3 do error_of(create native_function("greedy")("?"))\n'
                   'write(native_function("holding")())') == ["205"] * 3 + ["0"]


@pytest.mark.parametrize("kind", ["string", "list"])
def test_asking_for_a_terabyte_is_an_error_with_cleanups_run(lib, kind):
    with pytest.raises(MemoryError, match="greedy"):
        lib.greedy(kind)
    assert lib.holding() == 0


def test_bool_and_variadic_macros_work_in_a_generator(lib):
    assert list(lib.modern()) == [211, 112]
