"""The Node host, as its users see it. Most of the tests are in the scripts beside this file."""
import gzip
import os
import resource

import pytest
from harness import BUILD, SOURCE

pytestmark = pytest.mark.node
HERE = SOURCE / "tests/node"


@pytest.fixture
def work(work, plugins):
    work.env |= {"NODE_PATH": f"{BUILD}/lib/node", "OI_NATIVE": str(plugins)}
    return work


@pytest.fixture(params=["installed", "newest"])
def node(request):
    return "node" if request.param == "installed" else f"{os.environ['TENON_NEWEST_NODE']}/bin/node"


@pytest.mark.parametrize("script", ["values", "lifetimes", "threads", "bundled"])
def test_script(script, node, work):
    work.write("two.gz", gzip.compress(b"one\ntwo\n"))
    printed = work.output(node, "--test-reporter=tap", HERE / f"{script}.js")
    assert "\nok 1 " in printed and "\n# fail 0\n# cancelled 0\n# skipped 0\n" in printed


@pytest.mark.parametrize("what, node", [
    *((what, "installed") for what in "pure tidy old handles callbacks results copies".split()),
    ("tidy", "newest"), ("files", "installed"), ("files", "newest")], indirect=["node"])
def test_what_is_dropped_in_one_turn_does_not_pile_up(what, node, work):
    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))

    assert int(work.output(node, HERE / "abandoning.js", what, preexec_fn=few_files)) < 64


def test_import_finds_the_names(work):
    (work.path / "node_modules").symlink_to(BUILD / "lib/node")
    work.write("main.mjs", """
        import tenon, { load, Failure } from 'tenon';
        console.log(load('typed').add(41), tenon.Failure === Failure);""")
    assert work.output("node", "main.mjs") == "42 true\n"


@pytest.mark.parametrize("ending", ["", "process.exit()", "old.apply(() => process.exit())"])
def test_cleanups_run_at_exit(ending, work):
    work.plugin("""
        function noisy(f)
            body { suspend f; fail; }
            cleanup {
                struct descrip ignored;
                puts("closed");
                call_value(&f, 0, NULL, &ignored);
            }
        end""")
    assert work.output("node", "-e", f"""
        const {{ load }} = require('tenon'), old = load('specimen');
        globalThis.each = load('./lib.so').noisy(() => [1]);
        each.next();
        {ending}""") == "closed\n"


def test_tsc_accepts_the_types_and_finds_mistakes_with_them(work, tsc):
    (work.path / "node_modules").symlink_to(BUILD / "lib/node")
    work.plugin("""
        "Ends a comment: */"
        handle Map { int n; } end
        function delete(int in = 1, int this, Map new) returns (class int, let text) parallel
            body { fail; }
        end
        function Map_constructor(Map self, rest[n]) body { fail; } end
        function Promise() body { fail; } end""")
    libraries = "typed", "specimen", "zlib", "regex", "ffi", "./lib.so"
    for library in libraries:
        work.write(f"{os.path.basename(library).split('.')[0]}.d.ts",
                   work.output("tenon", "inspect", "--dts", library))
    work.write("main.ts", """
        import { load } from 'tenon';
        import type * as Typed from './typed';
        import { delete as remove } from './lib';
        const lib = load<typeof Typed>('typed');
        async function main(): Promise<number> {
          using table = new lib.Table(2);
          const doubled: BigInt64Array = await lib.doubled.async([1, 2n]);
          for (const [start, token] of lib.words(lib.GREETING)) token.toUpperCase();
          for await (const entry of table) Number(entry);
          // @ts-expect-error
          lib.half('1');
          // @ts-expect-error
          lib.Table_entry({}, 1);
          // @ts-expect-error
          lib.bump([1]);
          return lib.dot([1], new Float32Array(1)) + table.length + lib.mean(new Set([1]));
        }""")
    tsc("main.ts", "specimen.d.ts", "zlib.d.ts", "regex.d.ts", "ffi.d.ts")
    work.write("main.ts", "import { repeated } from './typed'; repeated(1, 2).toString('hex');")
    tsc("main.ts", "--skipLibCheck", types="node")
