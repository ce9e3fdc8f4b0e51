"""Makes random C blocks that call YIELD(value), and have no undefined behaviour.

All arithmetic is unsigned, every loop has a counter that nothing else assigns, and a pointer only
ever points at something declared before it, which therefore outlives it. The macros and types are
those of constructs.h and of the system headers that it includes.
"""
import random

NAMES = "abcdef"  # Few, so that they often hide each other.


def disguises(n, x, y, t):
    """Declarations of `n` whose storage is more than it seems, each with the lvalues it gives."""
    pointed, pair, lanes = [f"(*{n})"], [f"{n}[0]", f"{n}[1]"], [f"((uword *)&{n})[1]"]
    return [
        (f"uword *{n} = (uword[]){{{x}, {y}}};", pair),
        (f"uword *{n} = &((uword){{{x}}});", pointed),
        (f"uword *{n} = (uword *)(const two_cells){{{x}, {y}}}, {t}[] = {{{n}[0], {n}[1]}};"
         f" YIELD(0); {t}[0] += {n}[1]; {n} = {t};", pair),
        (f"uword *{n} = CELLS({x}, {y});", pair),
        (f"uword *{n} = TRIO({x}, {y}).rest;", pair),
        (f"uword *{n} = ADDRESS((uword){{{x}}});", pointed),
        (f"trio *{n} = &ORIGIN;", [f"{n}->first", f"{n}->rest[1]"]),
        (f"trio {n} = (trio){{{x}}};", [f"{n}.first", f"{n}.rest[0]"]),
        (f"uword {t} = {x}, *{n} = ADDRESS({t});", pointed),
        (f"uword {t} = {x}, *{n} = REFERENCE {t};", pointed),
        (f"uword {t} = {x}, *{n} = &_Generic(0, default: {t});", pointed),
        (f"uword {t} = {x}, *{n} = &__builtin_choose_expr(1, {t}, {t});", pointed),
        (f"uword {t} = {x}, *{n} = ({{ &{t}; }});", pointed),
        (f"unsigned long _Complex {t} = {x}; uword *{n} = &__real__ {t};", pointed),
        (f"uword {n}[] = {{PRIMES, {x}}};", [f"{n}[0]", f"{n}[3]"]),
        (f"lanes {n} = {{{x}, {y}}};", lanes),
        (f"uword {n} WIDE = {{{x}, {y}}}; {n} += {n};", lanes),
        (f"uword ALIGNED(64) {n} = {x};", [n]),
        (f"uword {t} = {x}; typeof({t} + 1) {n} = {t} + {y};", [n]),
        (f"const __auto_type {t} = 3UL; __auto_type const {n} = (uword[]){{{t} + {x}}};", pointed),
        (f"uword {t} = {x}; LET({n}, {t} * 2);", [n]),
        (f"cell\n{n} = {x};", [n]),
    ]


class Body:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.scopes = [{"a": ["a"], "b": ["b"]}]  # Each name, and the lvalues that it gives.
        self.exits = []
        self.loops = 0
        self.serial = 0
        self.jumps_back = seed % 4 == 0

    def fresh(self, prefix):
        self.serial += 1
        return f"{prefix}{self.serial}"

    def place(self, avoid=None):
        visible = {name: places for scope in self.scopes for name, places in scope.items()}
        return self.random.choice(
            [place for name, places in visible.items() if name != avoid for place in places])

    def value(self, avoid=None):
        left, right = self.place(avoid), self.place(avoid)
        return self.random.choice([
            left, f"{left} + {right}", f"{left} * 3 + 1", f"({left} & {right}) + 5",
            f"({left} ^ {right}) >> 1", str(self.random.randrange(100)),
            self.random.choice([f"MAX({left}, {right})", f"TWICE({left})", f"htonl({left}) + 0UL",
                                f"({{ uword z = {left}; z + {right}; }})"])])

    def condition(self):
        return f"({self.value()}) % {self.random.randint(2, 3)}"

    def declaration(self):
        free = [name for name in NAMES if name not in self.scopes[-1]]
        if not free:
            return ""
        n = self.random.choice(free)
        x, y, target, tag = self.value(n), self.value(n), self.place(n), self.fresh("t")
        text, places = self.random.choice([
            (f"uword {n} = {x};", [n]),
            (f"uword {n} = {x};", [n]),
            (f"uword {n}; {n} = {x};", [n]),
            (f"uword {n}[] = {{{x}, {y}}};", [f"{n}[0]", f"{n}[1]"]),
            (f"uword {n}[3] = {{[2] = {x}}};", [f"{n}[1]", f"{n}[2]"]),
            (f"uword *const {n} = &{target};", [f"(*{n})"]),
            (f"uword {tag} = {x}, *{n} = &({tag});", [f"{n}[0]"]),
            (f"struct {{ uword a, b; }} {n} = {{{x}, .b = {y}}};", [f"{n}.a", f"{n}.b"]),
            (f"typedef uword {tag}[2]; {tag} {n} = {{{x}}};", [f"{n}[0]", f"{n}[1]"]),
            *self.random.sample(disguises(n, x, y, tag), 9),
        ])
        self.scopes[-1][n] = places
        return text

    def layout(self):
        """A variable whose size or address must be C's on the far side of a suspension."""
        t, x = self.fresh("t"), self.value()
        fields = "{ char tag; uword value; }"
        packed = f"{t} = {{1, {x}}}; YIELD(sizeof {t}); YIELD({t}.value);"
        return self.random.choice([
            f"struct PACKED {fields} {packed}",
            f"struct {fields} PACKED {packed}",
            f"\n#pragma pack(push, 1)\nstruct {t} {fields};\n#pragma pack(pop)\n"
            f"struct {t} {packed}",
            f"\n#pragma pack(4)\ntypedef struct {fields} {t}_t;\n#pragma pack()\n{t}_t {packed}",
            f"BEGIN_PACKING struct {fields} {packed} END_PACKING",
            f"struct {fields} {packed}",
            f"_Alignas(64) uword {t} = {x}; YIELD({t}); YIELD(misalignment(&{t}, 64));",
            f"char {t}[3] ALIGNED(32); YIELD(0); YIELD(misalignment({t}, 32));",
            f"fd_set {t}; FD_ZERO(&{t}); FD_SET(({x}) % 9, &{t}); YIELD(0);"
            f" YIELD(FD_ISSET(1, &{t}));",
        ])

    def linked_loop(self, depth):
        t, x, y = self.fresh("t"), self.value(), self.value()
        return (f"{{ SLIST_HEAD(, link) {t} = SLIST_HEAD_INITIALIZER({t});\n"
                f"struct link {t}a = {{{x}}}, *{t}b = &(struct link){{{y}}}, *{t}c;\n"
                f"SLIST_INSERT_HEAD(&{t}, &{t}a, next); SLIST_INSERT_HEAD(&{t}, {t}b, next);\n"
                f"SLIST_FOREACH({t}c, &{t}, next) {{ YIELD({t}c->value); {self.block(depth)} }} }}")

    def loop(self, depth):
        i, times = self.fresh("i"), self.random.randint(1, 3)
        self.loops += 1
        body = self.substatement(depth)
        self.loops -= 1
        return self.random.choice([
            f"for (int {i} = 0; {i} < {times}; {i}++, {self.place()}++)\n{body}",
            f"{{ int {i} = {times}; while ({i}-- > 0)\n{body} }}",
            f"{{ int {i} = {times}; do\n{body} while (--{i}); }}",
        ])

    def switch(self, depth):
        arms = [f"{label}: {self.substatement(depth)} {self.random.choice(['break;', ''])}"
                for label in ("case 0", "default", "case 2")]
        return f"switch (({self.value()}) % 3) {{\n" + "\n".join(arms) + "\n}"

    def repeat_by_goto(self, depth):
        i, label = self.fresh("i"), self.fresh("again")
        return f"{{ int {i} = 0; {label}: {self.block(depth)} if (++{i} < 2) goto {label}; }}"

    def jump(self):
        jumps = [f"goto {label};" for label in self.exits]
        jumps += ["break;", "continue;"] * self.loops
        return f"if ({self.condition()} == 0) {self.random.choice(jumps)}" if jumps else ";"

    def simple(self):
        return self.random.choice([
            f"YIELD({self.value()});", f"YIELD({self.place()}++);",
            f"{self.place()} = {self.value()};", f"{self.place()} += {self.value()};",
            f"increase(&{self.place()});" if self.random.random() < 0.3 else ";"])

    def statement(self, depth):
        choice = self.random.randrange(14 if depth else 6)
        if choice < 5:
            return self.simple()
        if choice == 5:
            return self.jump()
        if choice == 6:
            return f"if ({self.condition()})\n{self.block(depth)} else\n{self.substatement(depth)}"
        if choice == 7:
            return self.switch(depth)
        if choice == 8:
            return self.repeat_by_goto(depth) if self.jumps_back else self.block(depth)
        return self.linked_loop(depth) if choice == 9 else self.loop(depth)

    def item(self, depth):
        choice = self.random.random()
        if choice < 0.07:
            return self.layout()
        return self.declaration() if choice < 0.42 else self.statement(depth)

    def substatement(self, depth):
        return self.simple() if self.random.random() < 0.25 else self.block(depth)

    def block(self, depth):
        self.exits.append(self.fresh("out"))
        self.scopes.append({})
        items = [self.item(depth - 1) for _ in range(self.random.randint(3, 6))]
        items.append(f"YIELD({self.value()});")
        self.scopes.pop()
        return "{\n" + "\n".join(items) + f"\n{self.exits.pop()}:;\n}}"


def random_body(seed):
    """A block in which `a` and `b` are variables of type uword."""
    return Body(seed).block(depth=2 + seed % 2)
