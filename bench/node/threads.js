// node threads.js CONTENDER N ROUNDS: the least elapsed milliseconds of two calls, made in turn and
// then at once on the thread pool.
'use strict';

const [, , contender, n, rounds] = process.argv;
const { longest_collatz: work } = require('./peers.js')[contender]();

async function fastest(both) {
  let least = Infinity;
  for (let round = 0; round < rounds; round++) {
    const start = performance.now();
    await both(Number(n));
    least = Math.min(least, performance.now() - start);
  }
  return least;
}

(async () => console.log(await fastest((last) => [work(last), work(last)]),
  await fastest((last) => Promise.all([work.async(last), work.async(last)]))))();
