// node drive.js CONTENDER WORKLOAD N: runs one workload, and prints its checksum and the
// nanoseconds of a step. Those are from the fastest slice, so V8's warming up does not count.
'use strict';

const [, , contender, workload, steps] = process.argv;
const lib = require('./peers.js')[contender]();
const sentence = 'alpha be gamma delta epsilon zeta eta theta iota kappa ';
const text = sentence.repeat(100);
const large = workload === 'buffer' ? Buffer.alloc(100e6, 1) : null;
const counter = workload === 'method' ? new lib.Counter() : null;

const twice = (i) => 2 * i;

function total(numbers) {
  let sum = 0;
  for (const number of numbers) sum += number;
  return sum;
}

// Each does a thousand steps.
const workloads = {
  call(sum) {
    for (let i = 0; i < 1000; i++) sum = lib.add(sum, i);
    return sum;
  },
  'untyped call'(sum) {
    for (let i = 0; i < 1000; i++) sum = lib.old_add(sum, i);
    return sum;
  },
  method(sum) {
    for (let i = 0; i < 1000; i++) sum = counter.bump();
    return sum;
  },
  text(sum) {
    for (let i = 0; i < 1000; i++) sum += lib.spaces(sentence);
    return sum;
  },
  buffer(sum) {
    for (let i = 0; i < 1000; i++) sum += lib.last_byte(large);
    return sum;
  },
  list(sum) {
    for (let i = 0; i < 1000; i++) sum += lib.squares(8).length;
    return sum;
  },
  callback: (sum) => sum + lib.sum_calls(twice, 1000),
  step: (sum) => sum + total(lib.impure_count_to(1000)),
  'pure step': (sum) => sum + total(lib.count_to(1000)),
  'text step'(sum) {
    for (const word of lib.words(text)) sum += word.length;
    return sum;
  },
  'short generator'(sum) {
    for (let i = 0; i < 1000; i++) for (const position of lib.ones(i % 16)) sum += position;
    return sum;
  },
};

const SLICES = 500, thousands = Math.ceil(steps / 1000 / SLICES), work = workloads[workload];
let sum = 0, least = Infinity;
for (let slice = 0; slice < SLICES; slice++) {
  const start = performance.now();
  for (let i = 0; i < thousands; i++) sum = work(sum);
  least = Math.min(least, performance.now() - start);
}
console.log(sum, least * 1000 / thousands);
