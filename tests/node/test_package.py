"""`tenon package --for node`, installed by npm where there is neither Tenon nor a compiler."""
import json
import os
import tarfile

import pytest
from harness import BUILD, SOURCE

pytestmark = pytest.mark.node

PARALLEL = """
    function upto(int n) returns int pure parallel
        body { for (int i = 1; i <= n; i++) suspend i; errno = ENOENT; errno2why(); fail; }
    end
    handle Box { double x; } end
    function box(double x) returns Box constructor parallel
        body { Box made = new Box; made->x = x; return handle(made); }
    end
    function Box_show(const Box self, text s[n]) returns (x double, label text) parallel
        body { return row(self->x, string(n, s)); }
    end"""


def package(work, *words):
    env = {"TENON_CACHE": str(BUILD / "package-cache"), "NODE_PATH": os.environ["TENON_NODE_TOOLS"]}
    return work.run("tenon", "package", "--for", "node", *words, env=env, timeout=900)


def test_npm_installs_packages_that_work_side_by_side(work, tsc):
    work.write("boxes.r", PARALLEL)
    for words in (["boxes.r", "--name", "Small-boxes", "--version", "2.0rc1"],
                  [SOURCE / "tests/hosts/specimen.r", "--name", "specimen", "--version", "1.2.3"]):
        done = package(work, *words)
        assert done.returncode == 0, done.stderr
    tarballs = "dist/node/Small-boxes-2.0rc1.tgz", "dist/node/specimen-1.2.3.tgz"
    with tarfile.open(work.path / tarballs[0]) as archive:
        manifest = json.load(archive.extractfile("package/package.json"))
        assert "package/licenses/LICENSE.tenon" in archive.getnames()
    assert manifest["version"] == "2.0.0-rc.1" and "scripts" not in manifest

    work.write("package.json", "{}")
    work.output("npm", "install", "--offline", "--no-audit", "--cache", "cache",
                *(f"./{each}" for each in tarballs))
    work.write("main.mts", """
        import { upto, Box, Failure } from 'small-boxes';
        import { apply, tally } from 'specimen';
        const box = new Box(0.5), seen = [box.show('a'), apply(() => upto(9).next().value)];
        try {
          for await (const i of upto.async(2)) seen.push(i);
        } catch (error) {
          if (error instanceof Failure) seen.push(error.code);
        }
        box.close();
        try { box.show('a'); } catch (error) { seen.push(`${error}`.includes('closed')); }
        try { upto(0.5).next(); } catch (error) { seen.push(error instanceof TypeError); }
        seen.push(tally(40).add(2));
        """)
    tsc("main.mts")
    work.write("main.mjs", (work.path / "main.mts").read_text() + "console.log(seen.join());")
    assert work.output("node", "main.mjs") == "0.5,a,1,1,2,ENOENT,true,true,42\n"


def test_the_name_of_a_module_of_nodes_is_refused(work):
    done = package(work, "any.r", "--name", "zlib", "--version", "1")
    assert (done.returncode, "Node has a module of that name" in done.stderr) == (2, True)
