"""Runs each promise in promises.lua in an interpreter of its own."""
import re

import pytest
from harness import BUILD, SOURCE

SCRIPT = SOURCE / "tests/hosts/promises.lua"
ENV = {"LUA_CPATH": f"{BUILD}/lib/lua/?.so"}


@pytest.mark.parametrize("name", re.findall(r"^function promise\.(\w+)", SCRIPT.read_text(), re.M))
def test_lua(name, specimen, work):
    assert work.output("lua5.4", SCRIPT, specimen, name, env=ENV) == "kept\n"


def test_an_error_in_closing_a_callback_is_a_warning(specimen, work):
    script = f"""for _ in require("tenon").load("{specimen}").results_of(function()
        local _ <close> = setmetatable({{}}, {{ __close = function() error("stuck") end }})
        coroutine.yield(1)
    end) do break end"""
    assert "stuck" in work.run("lua5.4", "-W", "-e", script, env=ENV).stderr


def test_no_callback_outlives_a_closing_state(specimen, work):
    script = f"""local function finaliser()
        local ok, step, state = pcall(lib.results_of, function() coroutine.yield(1) end)
        print(ok and step(state) or step)
    end
    older = setmetatable({{}}, {{ __gc = finaliser }})
    lib = require("tenon").load("{specimen}")
    newer = setmetatable({{}}, {{ __gc = finaliser }})"""
    newer, older = work.output("lua5.4", "-e", script, env=ENV).splitlines()
    assert newer == "1" and "the Lua state is closing" in older


def test_a_hook_that_raises_never_leaves_the_lock_held(specimen, work):
    """A hook is how the interpreter turns Ctrl-C into an error."""
    work.write("probe.c", """
        #include <pthread.h>
        #include <stdio.h>
        #include <tenon.h>
        static void *try_lock(void *unused) {
            if (tenon_try_enter()) { puts("free"); tenon_leave(); }
            return unused;
        }
        int probe(void *L) {
            pthread_t thread;
            return pthread_create(&thread, NULL, try_lock, L) || pthread_join(thread, NULL);
        }""")
    work.output("cc", "-shared", "-fPIC", "-pthread", f"-I{BUILD}/include", "probe.c",
                f"-L{BUILD}/lib", "-ltenon", "-o", "probe.so")
    script = f"""local same = require("tenon").load("{specimen}").same
    for events = 1, 20 do
        pcall(function()
            debug.sethook(function()
                events = events - 1
                if events == 0 then debug.sethook() error("interrupted") end
            end, "cr")
            same({{ {{}} }})
            debug.sethook()
        end)
    end
    package.loadlib("./probe.so", "probe")()"""
    assert work.output("lua5.4", "-e", script, env=ENV) == "free\n"
