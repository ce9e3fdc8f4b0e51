"""What a host drops is released promptly: handles, callbacks, and cycles through both."""
import pytest
from harness import BUILD, PYTHON

HEAVY = """
static word live, most;

"It does not declare the memory that it owns."
handle Heavy { char *bytes; }
    cleanup { free(self->bytes); live--; }
end

function heavy()
    body {
        Heavy made = new Heavy;
        if (++live > most)
            most = live;
        MemProtect(made->bytes = malloc(1 << 20));
        memset(made->bytes, 1, 1 << 20);
        return handle(made);
    }
end

function most_live() body { return C_integer most; } end

"It calls back when it is cleaned up."
handle Hook { struct descrip farewell; }
    cleanup { struct descrip ignored; call_value(&self->farewell, 0, NULL, &ignored); }
end

function hook(farewell)
    body { Hook made = new Hook; made->farewell = farewell; return handle(made); }
end

function Hook_fire(Hook self)
    body {
        struct descrip result;
        if (call_value(&self->farewell, 0, NULL, &result) != Succeeded)
            runerr(0);
        return result;
    }
end
"""


@pytest.fixture
def hosts(work, specimen):
    work.plugin(HEAVY, name="heavy")

    class Hosts:
        @staticmethod
        def python(script):
            work.write("script.py", f"""import gc, resource, tenon, weakref
lib, heavy = tenon.load({str(specimen)!r}), tenon.load("./heavy.so")\n{script}""")
            return work.output(PYTHON, "script.py",
                               env={"PYTHONPATH": str(BUILD / "lib/python")})

        @staticmethod
        def lua(script):
            work.write("script.lua", f"""local tenon = require("tenon")
local lib, heavy = tenon.load({str(specimen)!r}), tenon.load("./heavy.so")\n{script}""")
            return work.output("sh", "-c", "ulimit -n 256 && exec lua5.4 script.lua",
                               env={"LUA_CPATH": f"{BUILD}/lib/lua/?.so"})
    return Hosts


def test_a_dropped_handle_is_cleaned_up_unless_a_plugin_has_it(hosts):
    assert hosts.python("""
tally = lib.tally()
keeper = lib.ballast(tally)
del tally
print(lib.unfinished())
del keeper
print(lib.unfinished())
many = [lib.tally() for _ in range(5000)]
del many
print(lib.unfinished())
""") == "1\n0\n0\n"


def test_a_dropped_database_gives_up_its_write_lock(hosts):
    assert hosts.python("""
import contextlib, sqlite3
sqlite = tenon.load("sqlite")
sqlite.open("a.db").execute("create table t(x unique)")
with contextlib.suppress(tenon.Error):
    sqlite.open("a.db").execute("begin; insert into t values (1); insert into t values (1); commit")
print(sqlite3.connect("a.db", timeout=0).execute("insert into t values (2)").rowcount)
""") == "1\n"


@pytest.mark.parametrize("use", ["lib.apply(f, 1)", "list(lib.results_of(f, 1))",
                                 "next(lib.results_of(f, 1))", "lib.ballast(f)"])
def test_a_callback_that_was_not_kept_is_released(hosts, use):
    assert hosts.python(f"""
f = lambda x: lib.tally(x).add(1)
watch = weakref.ref(f)
{use}
del f
print(watch())
""") == "None\n"


def test_python_collects_cycles_through_handles_and_generators(hosts):
    assert hosts.python("""
class Store:
    def __init__(self):
        self.tally = lib.tally()
        self.hook = heavy.hook(self.farewell)
        self.sharer = lib.ballast([self.hook])
        self.results = lib.results_of(self.count, 1)
        next(self.results)
    def count(self, first):
        yield from range(first, 9)
    def farewell(self):
        return calls.append(len(vars(self))) or 7
calls = []
kept, shared = Store(), Store().sharer
for _ in range(10):
    Store()
gc.collect()
print(calls, lib.unfinished(), kept.hook.fire(), next(kept.results))
""") == f"{[4] * 10 + [4]} 2 7 2\n"


def test_cycles_do_not_use_up_descriptors(hosts):
    assert hosts.python("""
resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
class Store:
    def __init__(self):
        self.db = tenon.load("sqlite").open("a.db")
        self.db.define("score", self.score)
    def score(self, x):
        return x
print(sum(Store() is not None for _ in range(1000)))
""") == "1000\n"
    assert hosts.lua("""
for i = 1, 1000 do
  local store = { db = assert(tenon.load("sqlite").open("a.db")) }
  store.db:define("score", function(x) return store and x end)
  for row in store.db:rows("select score(?)", i) do assert(row[1] == i) end
end
print("done")
""") == "done\n"


@pytest.mark.parametrize("use", ["lib.apply(f, 1)", "for _ in lib.results_of(f, 1) do end",
                                 "for _ in lib.results_of(f, 1) do break end",
                                 "lib.ballast(f) collectgarbage()"])
def test_lua_releases_a_callback_that_was_not_kept(hosts, use):
    assert hosts.lua(f"""
local watch = setmetatable({{}}, {{ __mode = "v" }})
local function work()
  local f = function(x) return watch and x end
  watch[1] = f
  {use}
end
work()
collectgarbage()
print(watch[1])
""") == "nil\n"


def test_lua_releases_handles_and_cycles(hosts):
    assert hosts.lua("""
lib.tally()
collectgarbage()
print(lib.unfinished())
local farewells = 0
local function store()
  local self = {}
  self.hook = heavy.hook(function() farewells = farewells + #self + 1 return 7 end)
  self.sharer = lib.ballast({ self.hook })
  return self
end
local kept, shared = store(), store().sharer
for _ = 1, 10 do store() end
tenon.collect()
print(farewells, kept.hook:fire(), shared ~= nil)
""") == "0\n10\t7\ttrue\n"


@pytest.mark.unsanitized
@pytest.mark.parametrize("host, script", [
    ("python", "for _ in range(3000): heavy.heavy()"),
    ("python", "gc.set_threshold(10**6)\nfor _ in range(3000): x = [heavy.heavy()]; x.append(x)"),
    ("lua", "local live = {} for i = 1, 1e5 do live[i] = {} end "
            "for _ = 1, 3000 do heavy.heavy() end")], ids=["python", "python cycles", "lua"])
def test_undeclared_memory_does_not_pile_up(hosts, host, script):
    assert int(getattr(hosts, host)(f"{script}\nprint(heavy.most_live())")) < 400
