"""tenon_add_plugin, as another project uses it."""
import json

import pytest
from installing import newcomer

FILES = {
    "CMakeLists.txt": """
        cmake_minimum_required(VERSION 3.16)
        project(Sums C)
        find_package(Tenon 0.1 REQUIRED)

        add_library(settings INTERFACE)
        target_include_directories(settings INTERFACE "shared parts")
        target_compile_definitions(settings INTERFACE THOUSANDS=1000)

        tenon_add_plugin(sums src/sum.r other/sum.r src/helper.c
            LIBRARIES settings INCLUDE_DIRECTORIES include RTT_FLAGS -DMORE=10000)

        add_executable(host host.c)
        target_link_libraries(host PRIVATE Tenon::runtime)
        """,
    "src/sum.r": """
#include "ones.ri"
#use tens.lib
#passthru #include "helper.h"
#if THOUSANDS
function sum()
    body { return C_integer ONES + tens() + hundreds() + THOUSANDS + MORE; }
end
#endif
""",
    "other/sum.r": "function other() body { return C_integer 0; } end\n",
    "include/ones.ri": "#define ONES 1\n",
    "shared parts/tens.lib": "int tens(void) { return 10; }\n",
    "src/helper.h": "int hundreds(void);\n",
    "src/helper.c": "int hundreds(void) { return 100; }\n",
    "host.c": '#include <tenon.h>\nint main(void) { return !tenon_load("build/sums.so"); }\n',
}


@pytest.mark.parametrize("generator", ["Unix Makefiles", "Ninja"])
def test_a_plugin_is_rebuilt_when_anything_that_it_read_changes(generator, prefix, tmp_path):
    def rebuilt_sum():
        work.output("cmake", "--build", "build")
        return work.output("tenon", "call", "build/sums.so", "sum")

    work = newcomer(tmp_path, prefix / "bin")
    for name, text in FILES.items():
        work.write(name, text)
    configured = work.run("cmake", "-B", "build", "-G", generator)
    assert (configured.returncode, configured.stderr) == (0, "")
    assert rebuilt_sum() == "11111\n"
    work.output("build/host")
    assert json.loads(work.output("tenon", "inspect", "build/sums.so", "--json"))["leaked"] == []
    assert "Translating" not in work.output("cmake", "--build", "build")

    work.write("include/ones.ri", "#define ONES 2\n")
    assert rebuilt_sum() == "11112\n"
    work.write("shared parts/tens.lib", "int tens(void) { return 20; }\n")
    assert rebuilt_sum() == "11122\n"

    for helper, complaint in [("double hundreds(void) { return 1; }", "lto-type-mismatch"),
                              ("int unrelated;", "undefined reference to `hundreds'")]:
        work.write("src/helper.c", helper)
        done = work.run("cmake", "--build", "build")
        assert done.returncode != 0 and complaint in done.stdout + done.stderr


def test_a_plugin_may_have_cxx_and_be_checked(prefix, tmp_path):
    work = newcomer(tmp_path, prefix / "bin")
    work.write("CMakeLists.txt", """
        cmake_minimum_required(VERSION 3.20)
        project(Mixed C CXX)
        find_package(Tenon REQUIRED)
        tenon_add_plugin(mixed mixed.r glue.cc CHECKED)""")
    work.write("glue.cc", '#include <vector>\n'
                          'extern "C" int element(int i) { return std::vector<int>(2).at(i); }')
    work.write("mixed.r", """int element(int i);
        function at(int i, text s[n]) returns int body { return element(i) + s[i]; } end""")
    work.output("cmake", "-B", "build", "-G", "Ninja")
    work.output("cmake", "--build", "build")
    call = "tenon", "call", "build/mixed.so", "at"
    assert work.output(*call, 0, "A") == "65\n"
    assert "mixed.r:2: the parameter 's' was read" in work.complaint(*call, 1, "A")
    assert "at: vector::_M_range_check" in work.complaint(*call, 2, "ABC")
    assert " _Z" not in work.output("nm", "-D", "--defined-only", "build/mixed.so")
