// Drops things in one turn of the event loop, and prints how many megabytes the process grew by.
'use strict';

const { old, typed } = require('./plugins.js');

const megabyte = Buffer.alloc(1e6, 'a');
const [times, drop] = {
  pure: [1e6, () => typed.upto(9).next()],
  tidy: [1e6, () => typed.ticks(9).next()],
  old: [1e6, () => old.span(1, 9).next()],
  files: [2e4, () => typed.descriptors().next()],
  handles: [2e5, () => [new typed.Table(1), old.tally()]],
  callbacks: [1e5, () => old.apply(() => megabyte.length)],
  results: [2e3, () => typed.repeated(1, 1e6)],
  copies: [2e3, () => typed.bumps(megabyte).next()],
}[process.argv[2]];

for (let i = 0; i < times / 10; i++) drop();
const before = process.resourceUsage().maxRSS;
for (let i = 0; i < times; i++) drop();
console.log(Math.round((process.resourceUsage().maxRSS - before) / 1000));
