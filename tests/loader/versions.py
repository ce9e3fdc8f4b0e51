"""Two versions of a plugin, and the program in which the tests of reloading use them."""
import shutil

from loader.making import icon_lines

VERSIONED = r"""
static int calls;

function answer()
    body { return C_integer VERSION * 100 + ++calls; }
end

function series()
    body { int i; for (i = 1; ; i++) suspend C_integer VERSION * 100 + i; }
    cleanup { printf("closed %d\n", VERSION); }
end

function name()
    body { return C_string VERSION == 1 ? "first" : "second"; }
end
"""


def build_versions(work):
    """Builds v1 and v2, and returns the path of the first."""
    work.plugin(VERSIONED, "-DVERSION=2", name="v2")
    return work.plugin(VERSIONED, "-DVERSION=1", name="v1")


def runner(work, first, declarations, opening=""):
    """A function that runs statements, after `opening`, in a copy of the first version's folder.
    There lib.so starts as that version."""
    shutil.copytree(first.parent, work.path, dirs_exist_ok=True)
    shutil.copy2(first, work.path / f"lib{first.suffix}")
    return lambda body: icon_lines(work, f"""
        import io, lang
        procedure fn(name, library)
           return Proc.load(\\library | "./lib.so", name) | stop(&why)
        end
        {declarations}
        procedure main()
           local old, series, name, i
           {opening}
           {body}
        end""")
