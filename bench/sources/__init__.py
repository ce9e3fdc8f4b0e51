"""How long large sources take: rtt on one file, and `tenon link` on a source library."""
from collections.abc import Iterator

from bench.setup import Setup, icon_environment
from bench.table import Table
from bench.timing import Command, race_in_milliseconds

FUNCTION = """function bits{0}(v)
    if !cnv:C_integer(v) then
       runerr(101, v)
    body {{
       int i = 1;
       while (v) {{
           if (v & 1)
               suspend C_integer i + {0};
           v /= 2;
           ++i;
       }}
       fail;
    }}
end
"""


def translation(setup: Setup) -> Table:
    table = Table("rtt: CPU milliseconds for one file", headline="rtt, on files of up to 5 MB")
    for count in map(setup.size, (10, 2_000, 20_000)):
        source = "".join(map(FUNCTION.format, range(count)))
        contenders = {}
        for name, home in setup.icon_homes().items():
            folder = setup.folder()
            (folder / "lib.r").write_text(source)
            contenders[name] = Command([home / "bin/rtt", "lib.r"], folder, icon_environment(home))
        table.add(f"{count:,} generators, {len(source) // 1000:,} KB",
                  race_in_milliseconds(contenders, setup.rounds))
    return table


def linking(setup: Setup) -> Table:
    """Each function calls the next one, so a program reaches as many as it likes."""
    table = Table("tenon link: CPU milliseconds, making the library's index or finding it cached")
    for count in map(setup.size, (10_000, 100_000)):
        folder = setup.folder()
        (folder / "chain.lib").write_text("".join(
            f"int step{i}(int n)\n{{\n    return {f'step{i + 1}(n)' if i + 1 < count else 'n'} + 1;"
            "\n}\n" for i in range(count)))
        for reached in (min(10, count), count):
            (folder / "prog.c").write_text(
                f"#use chain.lib\nint main(void) {{ return step{count - reached}(0); }}\n")
            link = Command([setup.tenon / "bin/tenon", "link", "prog.c"], folder,
                           {"TENON_CACHE": "cache"})
            link.run()
            cold = Command(["sh", "-c", 'rm -rf cold && exec "$@"', "sh", *link.argv], folder,
                           {"TENON_CACHE": "cold"})
            table.add(f"{reached:,} of {count:,} functions",
                      race_in_milliseconds({"Cold": cold, "Cached": link}, setup.rounds),
                      ["Cached"], ["Cold"])
    return table


def run(setup: Setup) -> Iterator[Table]:
    yield translation(setup)
    yield linking(setup)
