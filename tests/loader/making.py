"""Builds libraries step by step, as a Makefile would, so that each step can be got wrong."""
from harness import BUILD


def returning(name, expression, prelude=""):
    """The source of a function that returns a C integer."""
    return f"{prelude}\nfunction {name}()\n    body {{ return C_integer {expression}; }}\nend\n"


def greeting(name):
    """A function that cannot work without the runtime's own."""
    return f"""
        function {name}()
            body {{ struct descrip s; cstr2string("{name}", &s); return s; }}
        end
    """


def link(work, output, *inputs):
    work.output("cc", "-fPIC", "-shared", "-I", BUILD / "include", "-o", output, *inputs)
    return work.path / output


def translate(work, name, source, *flags):
    work.write(f"{name}.r", source)
    work.output("rtt", *flags, f"{name}.r")
    return f"{name}.c"


def by_hand(work, name, source, *link_flags):
    """A plugin that links directly, and hides nothing."""
    return link(work, f"{name}.so", translate(work, name, source), *link_flags)


def c_library(work, output, source):
    work.write("plain.c", source)
    return link(work, output, "plain.c")


def call(work, *words, **options):
    return work.output("tenon", "call", *words, **options)


def refusal(work, library, **options):
    return work.complaint("tenon", "call", library, "answer", **options)


def icon_lines(work, source, **options):
    done = work.icon(source, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()
