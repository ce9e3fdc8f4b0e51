'use strict';

const { test } = require('node:test');
const { equal, deepEqual, rejects, throws, ok } = require('node:assert/strict');
const { once } = require('node:events');
const { Worker } = require('node:worker_threads');
const { tenon, old, typed, detach, until } = require('./plugins.js');

const inWorker = (code) => new Worker(`
  const { tenon, old, typed } = require(${JSON.stringify(require.resolve('./plugins.js'))});
  const say = (value) => require('node:worker_threads').parentPort.postMessage(value);
  ${code}`, { eval: true });

async function all(iterable, seen = []) {
  for await (const value of iterable) seen.push(value);
  return seen;
}

test('a promise gives what a call would', async () => {
  equal(await typed.add.async(2 ** 53 - 1), 2n ** 53n);
  equal(await typed.echo.async('é'), 'é');
  equal(await typed.negate.async(), false);
  deepEqual(await typed.divide.async(7, 2), [3, 1]);
  equal(await typed.divide.async(7, -2), undefined);
  deepEqual(await typed.repeated.async(7, 1e6), Buffer.alloc(1e6, 7));
  deepEqual(await typed.doubled.async([1]), BigInt64Array.of(2n));
  await rejects(typed.divide.async(7, 0), RangeError);
  await rejects(typed.byte.async(256), /0 to 255, not 256/);
  await rejects(typed.byte.async(new Date()), /not an instance of Date/);
  equal(old.plus.async, undefined);

  const numbers = Int32Array.of(1), table = await typed.times_table.async(3);
  equal(await typed.bump.async(numbers), null);
  equal(numbers[0], 2);
  deepEqual(await all(table), [0, 3, 6]);
  table.close();
});

test('the event loop runs during calls, and may detach their buffers', async () => {
  const bytes = new Uint8Array(1e6).fill(1), shared = new Uint8Array(new SharedArrayBuffer(4));
  typed.set_gate(false);
  const sums = Promise.all([typed.sum_later.async(bytes), typed.sum_later.async(shared)]);
  await until(() => typed.waiting() === 2);
  detach(bytes);
  tenon.collect();
  shared.fill(2);
  typed.set_gate(true);
  deepEqual(await sums, [1e6, 8]);

  const numbers = new Int32Array(1e6), bumped = typed.bump.async(numbers);
  detach(numbers);
  await rejects(bumped, /detached/);
});

test('calls on one handle keep their order, and wait off the pool', async () => {
  const digits = new typed.Digits();
  const add = (digit) => typed.Digits_add.async(digits, digit, digit % 3 === 1 ? 10 : 0);
  const read = () => typed.Digits_later.async(digits);
  typed.set_gate(false);
  const calls = [add(1), add(2), read(), read(), ...[3, 4, 5, 6, 7, 8].map(add), read()];
  await until(() => typed.waiting() === 2);
  equal(await typed.add.async(1), 2);
  typed.set_gate(true);
  deepEqual((await Promise.all(calls)).filter(Boolean), [12, 12, 12345678]);
});

test('an async iterator waits for its consumer, and closes', async () => {
  equal((await all(typed.upto.async(2000))).reduce((a, b) => a + b), 2001000);
  deepEqual(await all(typed.words.async('a bc d')), [[0, 'a'], [2, 'bc'], [5, 'd']]);
  typed.steps();
  for await (const i of typed.ticks.async(1e9)) {
    await new Promise((resolve) => setTimeout(resolve, 5));
    equal(typed.steps(), 1);
    if (i === 3) break;
  }
  equal(typed.unfinished(), 0);

  const seen = [];
  await rejects(all(typed.upto_trouble.async(5, true), seen), { code: 'ENOENT' });
  deepEqual(seen, [1, 2, 3, 4, 5]);

  const each = typed.ticks.async(9);
  deepEqual((await Promise.all([each.next(), each.next(), each.return()])).map((step) => step.value),
    [1, 2, undefined]);
  await typed.ticks.async(9).next();
  await until(() => { tenon.collect(); return typed.unfinished() === 0; });
});

test('workers share the runtime', async () => {
  const workers = [1, 2, 3].map(() => inWorker(`
    let sum = 0;
    for (let i = 0; i < 3000; i++) {
      sum += old.apply((list) => list.length, [i]) + [...typed.upto(2)].length + old.tally(1).add(0);
    }
    say(sum);`));
  const exits = workers.map((worker) => once(worker, 'exit'));
  deepEqual(await Promise.all(workers.map((worker) => once(worker, 'message'))), Array(3).fill([12000]));
  await Promise.all(exits);
});

test('a worker that is ended in mid-call leaves nothing open', async () => {
  const opened = `const open = [old.tally(), new typed.Table(1), old.span(1, 9), typed.ticks(9)];
    open[2].next(); open[3].next();`;
  for (const busy of [
    'say(); for (const _ of typed.ticks(1e18));',
    'old.apply(() => { say(); for (;;); });',
    'for (const _ of old.results_of(function* () { say(); for (;;) yield [{}]; }));',
    '(async () => { for await (const i of typed.ticks.async(1e18)) if (i === 9) say(); })();',
    'typed.set_gate(false); typed.sum_later.async(new Uint8Array(new SharedArrayBuffer(1e7))); say();',
    'typed.set_gate(false); say(); typed.sum_later(new Uint8Array(1e7));',
  ]) {
    const worker = inWorker(opened + busy);
    await once(worker, 'message');
    if (busy.includes('gate')) await until(() => typed.waiting() === 1);
    const ended = worker.terminate();
    setTimeout(() => typed.set_gate(true), 30);
    await ended;
    await until(() => { tenon.collect(); return old.unfinished() + typed.unfinished() === 0; });
    await new Promise((resolve) => setTimeout(resolve, 30));
  }
  ok(typed.waiting() === 0);
});

test('a kept callback is an error on another thread, even once its own has ended', async () => {
  const worker = inWorker('typed.keep(() => 7); say(typed.call_kept()); setInterval(() => {}, 1e3);');
  deepEqual(await once(worker, 'message'), [7]);
  throws(() => typed.call_kept(), /only on its own thread/);
  await worker.terminate();
  throws(() => typed.call_kept(), /only on its own thread/);
  typed.keep(null);
  tenon.collect();
});
