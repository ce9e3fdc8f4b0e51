"""Runs each promise in promises.lua and typed_promises.lua in an interpreter of its own."""
import re

import pytest
from harness import BUILD, SOURCE, Workspace

HERE = SOURCE / "tests/hosts"
ENV = {"LUA_CPATH": f"{BUILD}/lib/lua/?.so", "LUA_PATH": f"{HERE}/?.lua"}


def promises_in(script):
    return re.findall(r"^function promise\.(\w+)", (HERE / script).read_text(), re.M)


@pytest.fixture(scope="module")
def typed(tmp_path_factory):
    source = (HERE / "typed_specimen.r").read_text()
    return Workspace(tmp_path_factory.mktemp("typed")).plugin(source, name="typed")


@pytest.mark.parametrize("name", promises_in("promises.lua"))
def test_lua(name, specimen, work):
    assert work.output("lua5.4", HERE / "promises.lua", specimen, name, env=ENV) == "kept\n"


MEASURES_MEMORY = pytest.mark.unsanitized("its allocator holds on to what is freed")


@pytest.mark.parametrize("name", [
    pytest.param(name, marks=[MEASURES_MEMORY] if name.startswith("undeclared_memory") else [])
    for name in promises_in("typed_promises.lua")])
def test_typed_functions(name, typed, work):
    assert work.output("lua5.4", HERE / "typed_promises.lua", typed, name, env=ENV) == "kept\n"


def test_nothing_is_lost_when_lua_runs_out_of_memory(typed, work):
    """Each of Lua's allocations fails in turn. LeakSanitizer sees what the count does not."""
    work.write("ration.c", """
        #include <lauxlib.h>
        static lua_Alloc real;
        static lua_Integer left = -1;
        static void *rationed(void *data, void *old, size_t had, size_t size) {
            if (size > (old ? had : 0) && (left == 0 || (left > 0 && --left == 0))) return NULL;
            return real(data, old, had, size);
        }
        static int call_with_ration(lua_State *L) {
            left = lua_tointeger(L, 1);
            lua_pushboolean(L, lua_pcall(L, 0, 0, 0) == LUA_OK);
            left = -1;
            return 1;
        }
        int luaopen_ration(lua_State *L) {
            void *data;
            real = lua_getallocf(L, &data);
            lua_setallocf(L, rationed, data);
            lua_pushcfunction(L, call_with_ration);
            return 1;
        }""")
    work.output("cc", "-shared", "-fPIC", *work.output("pkg-config", "--cflags", "lua5.4").split(),
                "-Wl,-z,nodelete", "ration.c", "-o", "ration.so")
    script = f"""local tenon = require("tenon")
    local lib, ration = tenon.load("{typed}"), package.loadlib("./ration.so", "luaopen_ration")()
    local many, count = {{}}, 0
    for i = 1, 1000 do many[i] = i end
    repeat count = count + 1 until ration(count, function()
        lib.filler(5000)
        lib.doubled(many)
        lib.root(-1)
        lib.gathered({{ "a", {{}} }})
        for _ in pairs(lib.same(lib.squares(2))) do end
        for _ in lib.tidy(many) do break end
        for _ in lib.mapped(tostring, "", {{}}) do end
    end)
    tenon.collect()
    print(count > 20, lib.unfinished())"""
    assert work.output("lua5.4", "-e", script, env=ENV) == "true\t0\n"


def test_nothing_that_is_dropped_waits_for_the_lock(typed, work):
    """Another thread has the lock until the state that made the iterators has been closed."""
    work.write("hog.c", r"""
        #include <lauxlib.h>
        #include <lualib.h>
        #include <pthread.h>
        #include <tenon.h>
        static pthread_barrier_t turn;
        static pthread_t thread;
        static void *hold(void *unused) {
            tenon_enter();
            pthread_barrier_wait(&turn);
            pthread_barrier_wait(&turn);
            tenon_leave();
            return unused;
        }
        static int take_lock(lua_State *L) {
            pthread_barrier_init(&turn, NULL, 2);
            pthread_create(&thread, NULL, hold, L);
            pthread_barrier_wait(&turn);
            return 0;
        }
        int run(lua_State *L) {
            lua_State *inner = luaL_newstate();
            luaL_openlibs(inner);
            lua_register(inner, "take_lock", take_lock);
            if (luaL_dostring(inner, lua_tostring(L, 1)))
                return luaL_error(L, "%s", lua_tostring(inner, -1));
            lua_close(inner);
            pthread_barrier_wait(&turn);
            return pthread_join(thread, NULL);
        }""")
    work.output("cc", "-shared", "-fPIC", "-pthread", f"-I{BUILD}/include", "hog.c",
                *work.output("pkg-config", "--cflags", "lua5.4").split(),
                f"-L{BUILD}/lib", "-ltenon", "-o", "hog.so")
    script = f"""local tenon = require("tenon")
    local lib = tenon.load("{typed}")
    package.loadlib("./hog.so", "run")([[
        local lib = require("tenon").load("{typed}")
        local function begun(f)
            local step, state = f(("w"):rep(100), {{}})
            step(state)
            return {{ step, state }}
        end
        kept, dropped = begun(lib.watchful), {{ begun(lib.watchful), begun(lib.careless) }}
        unbegun = {{ lib.watchful("", {{}}) }}
        lib.squares(1):close()
        take_lock()
        dropped = nil
        lib.squares(1)
        collectgarbage()
        print(lib.unfinished())]])
    tenon.collect()
    print(lib.unfinished())"""
    assert work.output("lua5.4", "-e", script, env=ENV | {"MALLOC_PERTURB_": "1"}) == "2\n0\n"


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
