"""A DLL that cannot be loaded is refused in a sentence that names it and the cause."""
import struct

import pytest
from loader.making import by_hand, c_library, call, icon_lines, link, refusal, returning, translate
from windows.wine import windows_path


@pytest.fixture(scope="module")
def good(module_work):
    return module_work.plugin(returning("answer", 42)).read_bytes()


def reasons(work, files):
    """Why Proc.load fails for each file, all in one program, which must carry on."""
    for name, content in files.items():
        work.write(f"{name}.dll", content)
    loads = "\n".join(f'Proc.load("./{name}.dll", "answer") | write(&why)' for name in files)
    lines = icon_lines(work, f"import io, lang\nprocedure main()\n{loads}\nend\n")
    assert [line.split()[0] for line in lines] == [f"./{name}.dll" for name in files]
    return dict(zip(files, (line.split(" ", 1)[1] for line in lines)))


def with_machine(dll, code):
    at = struct.unpack_from("<I", dll, 0x3C)[0] + 4
    return dll[:at] + struct.pack("<H", code) + dll[at + 2:]


def test_a_file_of_another_kind(work, good):
    work.write("main.c", "int main(void) { return 0; }")
    work.output("cc", "-c", "main.c", "-o", "object")
    work.output("cc", "main.c", "-o", "program.exe")
    assert reasons(work, {
        "empty": b"", "text": b"function f()\nend\n", "linux": b"\177ELF" + bytes(200),
        "object": (work.path / "object").read_bytes(),
        "program": (work.path / "program.exe").read_bytes(),
        "narrow": with_machine(good, 0x14C), "arm": with_machine(good, 0xAA64),
    }) == {
        "empty": "is empty",
        "text": "is a text file, not a shared library",
        "linux": "is a Linux library or program, not a shared library for this system",
        "object": "is a Windows object file, not a shared library for this system",
        "program": "is a program, not a shared library",
        "narrow": "was built for i386 (32-bit), and this program is for x86-64 (64-bit)",
        "arm": "was built for AArch64 (64-bit), and this program is for x86-64 (64-bit)",
    }


def test_a_missing_file_and_a_directory(work):
    assert "./absent.dll cannot be opened: No such file" in refusal(work, "./absent.dll")
    assert ".\\ is a directory" in refusal(work, ".\\")


@pytest.mark.parametrize("flags", [[], ["-Wl,-s"]], ids=["whole", "stripped"])
def test_a_half_copied_file(work, flags):
    dll = work.plugin(returning("answer", 42), *flags).read_bytes()
    assert call(work, "./lib.dll", "answer") == "42\n"
    parts = {percent: dll[:len(dll) * percent // 100] for percent in (1, 25, 50, 75, 90)}
    files = {f"short{percent}": part for percent, part in parts.items()}
    files |= {f"padded{percent}": part.ljust(len(dll), b"\0") for percent, part in parts.items()}
    assert [why for why in reasons(work, files).values() if "truncated" not in why] == []


def test_a_library_that_is_no_plugin_is_not_run(work):
    c_library(work, "plain.dll", "#include <stdlib.h>\n"
                                 "__attribute__((constructor)) static void f(void) { abort(); }")
    link(work, "lib.dll", translate(work, "lib", returning("answer", 42), "-y"))
    assert "./plain.dll is not a Tenon plugin" in refusal(work, "./plain.dll")
    assert "all of them with -y" in refusal(work, "./lib.dll")


def test_a_plugin_for_another_abi_is_refused_with_both_versions(work):
    c_library(work, "next.dll", "__declspec(dllexport) unsigned tenon_plugin[6] = {99};")
    message = refusal(work, "./next.dll")
    assert "was built for ABI 99" in message and "has ABI 1" in message


def test_a_misspelt_function(work, good):
    work.write("good.dll", good)
    assert "did you mean 'answer'?" in work.complaint("tenon", "call", "./good.dll", "anwser")


@pytest.fixture
def chain(work):
    """sub/lib.dll needs middle.dll, which needs last.dll."""
    c_library(work, "last.dll", "int last(void) { return 7; }")
    work.write("middle.c", "int last(void); int middle(void) { return last(); }")
    link(work, "middle.dll", "middle.c", "last.dll")
    by_hand(work, "lib", returning("answer", "middle()", "int middle(void);"), "middle.dll")
    (work.path / "sub").mkdir()
    for dll in list(work.path.glob("*.dll")):
        dll.rename(work.path / "sub" / dll.name)
    assert call(work, "sub/lib.dll", "answer") == "7\n"
    return work.path / "sub"


def test_a_dependency_that_is_missing_or_unusable_is_named_at_any_depth(work, chain):
    last = chain / "last.dll"
    last.write_bytes(with_machine(last.read_bytes(), 0x14C))
    assert "last.dll, which was built for i386" in refusal(work, "sub/lib.dll")
    last.unlink()
    assert "middle.dll, which needs the library last.dll, which is missing" in refusal(
        work, "sub/lib.dll")
    (chain / "middle.dll").unlink()
    assert "sub/lib.dll needs the library middle.dll, which is missing" in refusal(
        work, "sub/lib.dll")


def test_a_symbol_that_a_dependency_has_lost_is_named_at_the_load(work, chain):
    c_library(work, "sub/middle.dll", "int renamed(void) { return 7; }")
    assert "sub/lib.dll has an undefined symbol 'middle'" in refusal(work, "sub/lib.dll")


def test_a_dependency_is_found_on_path_and_never_in_the_current_directory(work, chain):
    (chain / "last.dll").rename(work.path / "last.dll")
    assert "last.dll, which is missing" in refusal(work, "sub/lib.dll", env={"WINEPATH": "."})
    assert call(work, "sub/lib.dll", "answer", env={"WINEPATH": windows_path(work.path)}) == "7\n"


def test_a_semicolon_in_a_folder_does_not_add_another_to_the_search(work, chain):
    work.write("one;sub/lib.dll", (chain / "lib.dll").read_bytes())
    assert "middle.dll, which is missing" in refusal(work, "one;sub/lib.dll")


def test_a_bare_name_is_searched_for_in_order(work, good):
    work.write("here.dll", good)
    work.write("mes données/ζ 1.dll", good)
    message = refusal(work, "here", env={"OI_NATIVE": "C:\\one;;D:\\two"})
    assert "here was not found in C:\\one, D:\\two, " in message and "write ./here.dll" in message
    assert call(work, "ζ 1", "answer", env={"OI_NATIVE": "none;mes données"}) == "42\n"


def test_a_dll_is_not_replaced_by_a_loaded_namesake(work):
    for n in (1, 2):
        work.write(f"p{n}/dep.c", f"int dep(void) {{ return {n}; }}")
        link(work, f"p{n}/dep.dll", f"p{n}/dep.c")
        work.write("lib.r", returning("answer", "dep()", "int dep(void);"))
        work.output("tenon", "build", "lib.r", f"p{n}/dep.dll", "-o", f"p{n}/lib.dll")
    first, second = work.icon("""
        import io, lang
        procedure main()
           local n
           every n := 1 to 2 do write(Proc.load("p" || n || "/lib.dll", "answer")() | &why)
        end""").stdout.splitlines()
    assert first == "1" and "dep.dll, which has the name of another that is in use" in second
