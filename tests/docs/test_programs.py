"""The programs in examples/ that need only Tenon."""
from harness import BUILD, SOURCE


def test_the_demonstration_builds_a_plugin_and_runs_it(work):
    printed = work.output(SOURCE / "scripts/demo", env={"TENON_BUILD": str(BUILD)})
    assert printed.endswith("$ tenon run words.icn\nmortise\nand\ntenon\n")


def test_a_class_binds_its_native_methods(work):
    example = SOURCE / "examples/native_class"
    work.output("tenon", "build", example / "stopwatch.r", "-o", "stopwatch.so")
    assert work.output("tenon", "run", example / "stopwatch.icn") == "61.5\n120.5\n180.75\n"


def test_a_plugin_in_plain_c_supplies_all_three_entries_and_a_host_uses_them(work):
    work.output("tenon", "build", SOURCE / "examples/plain_c/square.c", "-o", "square.so")
    work.output("cc", SOURCE / "examples/embed/tabulate.c", f"-I{BUILD}/include", f"-L{BUILD}/lib",
                "-ltenon", f"-Wl,-rpath,{BUILD}/lib", "-o", "tabulate")
    assert work.output("./tabulate", "./square.so", "square") == "0.25\n1\n4\n9\n16\n25\n"
    done = work.icon("""
        import io, lang
        procedure main()
           every write(Proc.load("./square.so", "square")(1.5 | 3 | "4" | "five"))
        end""")
    assert done.stdout == "2.25\n9.0\n16.0\n" and "Run-time error 102" in done.stderr
