// node drive.js LIBRARY WORKLOAD N: runs one workload and prints its checksum.
'use strict';

const [, , path, workload, steps] = process.argv;
const lib = path.endsWith('.node') ? require(path) : require('tenon').load(path);
const sentence = 'alpha be gamma delta epsilon zeta eta theta iota kappa ';
const text = sentence.repeat(100);
const large = workload === 'buffer' ? Buffer.alloc(100e6, 1) : null;
const counter = new lib.Counter();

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

let sum = 0;
for (let done = 0; done < Number(steps); done += 1000) sum = workloads[workload](sum);
console.log(sum);
