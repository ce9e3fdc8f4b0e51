'use strict';

const { test, afterEach } = require('node:test');
const { equal, deepEqual, throws, ok } = require('node:assert/strict');
const { tenon, old, typed, detach, until } = require('./plugins.js');

const range = (n) => Array.from({ length: n }, (_, i) => i + 1);

afterEach(() => until(() => {
  tenon.collect();
  return old.unfinished() + typed.unfinished() === 0;
}));

test('generators of every length give every result, side by side', () => {
  for (const n of [0, 1, 2, 3, 255, 256, 511, 2000]) {
    for (const each of [typed.upto(n), typed.ticks(n), old.span(1, n)]) deepEqual([...each], range(n));
  }
  const both = [typed.upto(600), typed.upto(1200, 601)];
  for (const i of range(600)) deepEqual(both.map((each) => each.next().value), [i, 600 + i]);
  deepEqual([...typed.upto(2n ** 53n, 2 ** 53 - 2)], [2 ** 53 - 2, 2 ** 53 - 1, 2n ** 53n]);
  deepEqual([...typed.words('a bc é')], [[0, 'a'], [2, 'bc'], [5, 'é']]);
  deepEqual([...old.located('a bc')], [[1, 'a'], [3, 'bc']]);
  deepEqual([...old.each([1], null, false)], [[1], null, false]);
});

test('only a pure generator runs ahead, and no further than it has come', () => {
  for (const taken of [1, 5, 100]) {
    for (const [generate, most] of [[typed.ticks, taken], [typed.upto, 2 * taken - 1]]) {
      typed.steps();
      for (const i of generate(1e9)) if (i === taken) break;
      ok(typed.steps() <= most);
    }
  }
});

test('an error comes after the results before it', () => {
  for (const n of [0, 1, 2, 5, 300]) {
    for (const [hasReason, expected] of [[false, { number: 205 }], [true, { code: 'ENOENT' }]]) {
      const seen = [], each = typed.upto_trouble(n, hasReason);
      throws(() => { for (const i of each) seen.push(i); }, expected);
      deepEqual(seen, range(n));
      ok(each.next().done);
    }
  }
});

test('leaving a loop closes its generator at once', () => {
  for (const [lib, make] of [[old, () => old.span(1, 9)], [typed, () => typed.ticks(9)]]) {
    for (const _ of make()) {
      equal(lib.unfinished(), 1);
      break;
    }
    throws(() => { for (const _ of make()) throw new SyntaxError(); }, SyntaxError);
    const each = make();
    each.next();
    each[Symbol.dispose]();
    ok(each.next().done);
    equal(lib.unfinished(), 0);
  }
  throws(() => { for (const _ of old.untidy()) break; }, /cannot flush/);
});

test('a generator cannot be stepped from inside itself', () => {
  const each = old.results_of(() => each.next(), 1);
  throws(() => each.next(), /already running/);
});

test('a buffer may be detached or shrunk between steps', () => {
  const bytes = new Uint8Array(1e6), each = typed.each_byte(bytes);
  each.next();
  detach(bytes);
  throws(() => each.next(), /each_byte: a buffer was detached/);

  const buffer = new ArrayBuffer(1e6, { maxByteLength: 1e6 });
  const other = typed.each_byte(new Uint8Array(buffer));
  other.next();
  buffer.resize(1);
  throws(() => other.next(), TypeError);

  const numbers = new Int32Array(1e6), bumps = typed.bumps(numbers);
  equal(bumps.next().value, 1);
  numbers[999999] += 10;
  equal(bumps.next().value, 12);
  equal(numbers[999999], 12);
  detach(numbers);
  tenon.collect();
  throws(() => bumps.next(), TypeError);
  equal(typed.steps(), 12);
});

test('a callback may detach a buffer that its caller has', () => {
  const bytes = new Uint8Array(1e6).fill(1);
  equal(typed.sum_after(() => { detach(bytes); tenon.collect(); }, bytes), 1e6);
});

test('handles are instances of classes, with their roles', () => {
  const table = new typed.Table(5);
  ok(table instanceof typed.Table && typed.times_table(1) instanceof typed.Table);
  deepEqual([table.factor, table.length, table.get(2), table.get(3)], [5, 3, 10, undefined]);
  equal(table.grow(), table);
  deepEqual([...table], [0, 5, 10, 15]);
  equal(old.same([table])[0], table);

  class Squares extends typed.Table {
    get square() { return this.factor ** 2; }
  }
  equal(new Squares(4).square, 16);
  throws(() => new old.Tally(), /no constructor/);
  throws(() => typed.Table_entry(old.tally(), 0), /must be a Table handle/);
  throws(() => typed.Table_entry(Object.create(table), 0), /must be a Table handle/);
  throws(() => table.close.call({}), TypeError);
});

test('closing a handle cleans it up once', () => {
  for (const [lib, handle, use] of [[old, old.tally(), 'add'], [typed, new typed.Table(1), 'entry']]) {
    handle[Symbol.dispose]();
    equal(lib.unfinished(), 0);
    handle.close();
    throws(() => handle[use](1), { number: 219 });
  }
});

test('an iterator keeps its handle', () => {
  const each = new typed.Table(2).entries(), other = old.tally(2).upto();
  each.next();
  other.next();
  tenon.collect();
  deepEqual([...each, ...other], [2, 4, 2]);
});

test('an old plugin\'s class can be bound', () => {
  const Counter = tenon.bindClass(old, 'Counter', { ptr: 40 });
  const counter = new Counter();
  deepEqual([counter.bump(), counter.bump(), new Counter().bump()], [41, 42, 41]);
});

test('functions pass both ways, and callbacks fail, throw and generate', () => {
  const twice = (x) => [x, x], thrown = { mine: true };
  deepEqual(old.apply(twice, 'a'), ['a', 'a']);
  equal(old.same(twice), twice);
  equal(old.same(typed.add), typed.add);
  equal(old.apply(typed.add, 1, 2), 3);
  equal(old.apply(() => old.apply(() => typed.add(1))), 2);
  equal(old.apply(() => {}), null);
  equal(old.apply(() => { throw new tenon.Failure(); }), undefined);
  throws(() => old.apply(() => { throw new tenon.Failure('why'); }), /Failure: why/);
  throws(() => old.apply(() => { throw thrown; }), (error) => error === thrown);
  throws(() => old.apply(async () => 1), /Promise/);
  deepEqual([...old.results_of(typed.upto, 3), ...old.results_of((n) => typed.upto(n), 2)], [1, 2, 3, 1, 2]);

  let isClosed = false;
  for (const _ of old.results_of(function* () { try { yield 1; } finally { isClosed = true; } })) break;
  ok(isClosed);

  const forever = () => old.apply(forever);
  throws(forever, RangeError);
});

test('a cycle through a handle and a callback is collected, and a live one is not', async () => {
  const cycle = () => {
    const tally = old.tally(), ballast = old.ballast(() => [tally, ballast]);
    const each = old.results_of(function* () { for (;;) yield [tally, each].length; });
    each.next();
    return each;
  };
  const live = cycle();
  for (let i = 0; i < 10; i++) cycle();
  await until(() => { tenon.collect(); return old.unfinished() === 1; });
  equal(live.next().value, 2);
});

test('the scripts may be evaluated again, as a test runner does', () => {
  for (const file of Object.keys(require.cache)) if (file.endsWith('.js')) delete require.cache[file];
  for (const library of [require('tenon').load('typed'), typed]) {
    const table = new library.Table(2);
    equal(table.get(2), 4);
    table.close();
  }
});
