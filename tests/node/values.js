'use strict';

const { test } = require('node:test');
const { equal, deepEqual, throws, ok } = require('node:assert/strict');
const vm = require('node:vm');
const { tenon, old, typed, detach } = require('./plugins.js');

test('integers are numbers, and BigInts past 2^53', () => {
  equal(typed.add(2 ** 53 - 2), 2 ** 53 - 1);
  equal(typed.add(2 ** 53 - 1), 2n ** 53n);
  equal(typed.add(-(2n ** 62n), 2n ** 62n), 0);
  equal(typed.wide(1), 1n);
  equal(typed.wide(2n ** 64n - 1n), 2n ** 64n - 1n);
  equal(old.same(-(10n ** 40n)), -(10n ** 40n));
  equal(typed.add(-0, 0), 0);
  for (const real of [-0, NaN, Infinity, 0.1, 1e300]) equal(old.same(real), real);
  equal(typed.half(-0), -0);
});

test('a number is never truncated or wrapped', () => {
  throws(() => typed.byte(256), { name: 'RangeError', message: /'n' must be .* 0 to 255, not 256$/ });
  throws(() => typed.byte(1.5), { name: 'TypeError', number: 101 });
  throws(() => typed.wide(2n ** 64n), /not a BigInt of more than 64 bits/);
  throws(() => typed.add('1'), TypeError);
  throws(() => typed.add(), /not left out/);
  throws(() => typed.add(1, 2, 3), /number of arguments/);
});

test('null and undefined select a default, and false does not', () => {
  deepEqual([undefined, null, false, true].map((on) => typed.negate(on)), [false, false, true, false]);
  deepEqual([undefined, null, false, true].map((x) => old.same(x)), [null, null, false, true]);
});

test('text is exact or refused', () => {
  for (const text of ['', 'a\0b', 'café \u{1F600} \uFFFD', '€'.repeat(70000)]) {
    equal(typed.echo(text), text);
    equal(old.same(text), text);
  }
  throws(() => typed.echo('\uD800'), /lone surrogate/);
  throws(() => old.same(['\uD800']), /same: argument 'x'.*lone surrogate/);
  equal(typed.echo(Buffer.from('é')), 'é');
  throws(() => typed.echo(Buffer.of(255)), /not UTF-8/);
  throws(() => typed.as_text(Buffer.of(255)), /not valid UTF-8/);
});

test('bytes stay bytes', () => {
  deepEqual(old.same(Buffer.from('ab')), Buffer.from('ab'));
  deepEqual(old.raw('ab'), Buffer.from('ab'));
  deepEqual(old.spelt(Buffer.of(255)), Buffer.of(255));
  const { buffer } = Uint8Array.of(97, 98, 99, 100);
  deepEqual([buffer, new DataView(buffer, 1, 2), new Uint16Array(buffer, 2)].map((b) => typed.as_text(b)),
    ['abcd', 'bc', 'cd']);
  for (const [size, room] of [[0, 0], [5, 0], [1e6, 0], [9e5, 1e6], [10, 1e6]]) {
    const made = typed.repeated(7, size, room);
    deepEqual(made, Buffer.alloc(size, 7));
    ok(made.buffer.byteLength <= Math.max(2 * size, Buffer.poolSize));
  }
});

test('a 100 MB Buffer is not copied, either way', () => {
  const before = process.resourceUsage().maxRSS;
  const large = typed.repeated(1, 100e6);
  equal(typed.address(large.subarray(10)) - typed.address(large), 10n);
  equal(typed.dot(large, large), 0);
  equal(typed.each_byte(large).next().value, 1);
  ok(process.resourceUsage().maxRSS - before < 150e3);
});

test('arrays are borrowed or converted, and never reinterpreted', () => {
  const floats = Float32Array.of(1, 2, 3);
  for (const same of [floats, [1, 2, 3], Int8Array.of(1, 2, 3), [1n, 2, 3], Buffer.from(floats.buffer)]) {
    equal(typed.dot(floats, same), 14);
  }
  deepEqual(typed.doubled([1, -2]), BigInt64Array.of(2n, -4n));
  deepEqual(typed.doubled([]), new BigInt64Array(0));
  equal(typed.doubled(new Int32Array(1e5).fill(2))[99999], 4n);
  throws(() => typed.doubled([1.5]), /holds 1.5/);
  throws(() => typed.doubled([1, 'x']), TypeError);
  throws(() => typed.dot(floats, [1]), /same length/);
  throws(() => typed.dot('abcd', 'abcd'), /not a string/);
  deepEqual(old.listed(floats), [1, 2, 3]);
});

test('only an array of the right type is written in place', () => {
  const numbers = Int32Array.of(1, 2, 3);
  typed.bump(numbers.subarray(1));
  deepEqual(numbers, Int32Array.of(1, 3, 4));
  throws(() => typed.bump([1]), /written in place/);
  throws(() => typed.bump(Float32Array.of(1)), /written in place/);
});

test('a getter cannot take a buffer from under a call', () => {
  const floats = new Float32Array(1e6), other = new Array(1e6).fill(0);
  Object.defineProperty(other, 0, { get: () => detach(floats).byteLength });
  throws(() => typed.dot(floats, other), /not a detached buffer/);
});

test('a getter that makes a call does not change the arguments before it', () => {
  const busy = { get next() { return typed.add(100, 200); } };
  equal(old.apply((_, table) => table.get('next'), 7, busy), 300);
  equal(old.apply((first) => first, 7, busy), 7);
});

test('containers map both ways, with their sharing and cycles', () => {
  const many = Array.from({ length: 1000 }, (_, i) => [i, `${i}`]);
  for (const value of [[], many, new Map(many), new Set(many.flat()), [0.5, 2, null, true]]) {
    deepEqual(old.same(value), value);
  }
  deepEqual(old.same({ a: { b: 1 } }), new Map([['a', new Map([['b', 1]])]]));
  deepEqual(old.same(vm.runInNewContext('[{}, new Set([1])]')), [new Map(), new Set([1])]);
  deepEqual(old.assortment(), new Map([['set', new Set([1])], ['point', { x: 0.5, y: 'a"\n' }]]));
  equal(old.sizes({ a: 1 }, new Set([1, 2])), 12);

  const inner = [], outer = [inner, inner];
  inner.push(outer);
  const copy = old.same(outer);
  ok(copy[0] === copy[1] && copy[0][0] === copy && copy !== outer);
});

test('what has no counterpart is refused by name', () => {
  throws(() => old.same([new Date()]), { name: 'TypeError', message: /cannot pass an instance of Date/ });
  throws(() => typed.add(Symbol.iterator), /not a symbol/);
  throws(() => old.same(new Set([1, 1n])), RangeError);
  throws(() => old.same({ get x() { throw new SyntaxError('mine'); } }), SyntaxError);
  throws(() => old.count(...new Array(9000).fill(0)), /up to 8192 arguments/);
});

test('any number of arguments arrive in order', () => {
  for (const n of [0, 1, 2, 3, 4, 16, 17, 8192]) {
    const args = Array.from({ length: n }, (_, i) => (i % 3 ? i : `${i}`));
    equal(old.count(...args), n);
    deepEqual([...old.each(...args)], args);
  }
});

test('columns are an array, failure is undefined, and a reason is thrown', () => {
  deepEqual(typed.divide(7, 2), [3, 1]);
  equal(typed.divide(7, -2), undefined);
  equal(old.refuse('plain'), undefined);
  equal(typed.despite_reason(7), 7);
  throws(() => typed.divide(7, 0), { name: 'RangeError', number: 201 });
  throws(() => old.refuse('reason'), (error) => error instanceof tenon.Failure && !('code' in error));
  throws(() => [...tenon.load('zlib').lines('absent.gz')], { code: 'ENOENT', errno: -2 });
  throws(() => old.refuse('fatal'), /beyond saving/);
  throws(() => tenon.load('./absent.so'), /absent.so/);
});

test('constants are properties, and aggregates take iterables', () => {
  deepEqual([typed.DIMENSIONS, typed.GREETING], [3, 'hello']);
  for (const xs of [[1, 2, 6], new Set([1, 2, 6]), Float64Array.of(1, 2, 6), Int8Array.of(1, 2, 6)]) {
    equal(typed.mean(xs), 3);
  }
  equal(typed.mean(typed.upto(5), 2), 3);
  equal(typed.mean([1, 4], [2, 1]), 2);
  equal(typed.mean(Float64Array.of(1, 4), Float32Array.of(2, 1)), 2);
  equal(typed.mean([]), undefined);
  equal(typed.longest(['a', 'abc', '']), 3);
  throws(() => typed.mean([1], [1, 2]), /same length/);
  throws(() => typed.mean(Float64Array.of(1, 2), Float64Array.of(1)), /same length/);
  throws(() => typed.mean(typed.ticks(3), ['x']), /'weight' must be a number/);
  throws(() => typed.mean(1), /must be iterable/);
  equal(typed.unfinished(), 0);
});
