// Parallel functions on the thread pool. See pool.c.
'use strict';

const { native, subject, announce, addressOf } = require('./wire.js');
const { stopRun, watchRun } = require('./iterators.js');

const { prepare, queue } = native;

// Jobs on one handle wait here for their turn. On the pool they would run in any order, and hold up
// its few threads meanwhile. Each handle has its latest writer, and the readers that came after.
const turns = new WeakMap();

/** The turns of the handles among a call's arguments, and whether it only reads each. */
function usesOf({ access }, args) {
  return args.flatMap((handle, i) => {
    if (typeof handle !== 'object' || handle === null || addressOf(handle) === 0) return [];
    if (!turns.has(handle)) turns.set(handle, { writer: null, readers: new Set() });
    return { turn: turns.get(handle), isReader: access[i] === 'r' };
  });
}

function queueRun(run) {
  subject[0] = run;
  return queue();
}

/** A promise of the results' columns, whether there may be more, and whether it has thrown. */
function nextBatch(run, uses) {
  if (uses.length === 0) return queueRun(run);

  const earlier = uses.flatMap(({ turn, isReader }) =>
    (isReader || turn.readers.size === 0 ? turn.writer ?? [] : [...turn.readers]));
  const batch = earlier.length > 0 ? Promise.all(earlier).then(() => queueRun(run)) : queueRun(run);
  const leave = () => {
    for (const { turn } of uses) {
      turn.readers.delete(over);
      if (turn.writer === over) turn.writer = null;
    }
  };
  const over = batch.then(leave, leave);

  for (const { turn, isReader } of uses) {
    if (isReader) turn.readers.add(over);
    else Object.assign(turn, { writer: over, readers: new Set() });
  }
  return batch;
}

async function callOnPool(callee, args) {
  const { address, columns } = callee, uses = usesOf(callee, args);
  const run = prepare(...announce(address, args));
  try {
    const [values, , hasThrown] = await nextBatch(run, uses);
    if (hasThrown) throw values.pop();
    return columns > 0 && values.length > 0 ? values : values[0];
  } finally {
    stopRun(run);
  }
}

async function* generateOnPool(callee, args) {
  const { address, columns } = callee, uses = usesOf(callee, args);
  const owner = { run: prepare(...announce(address, args)) };
  try {
    watchRun(owner.run, owner);
    for (let values, hasMore = true, hasThrown; hasMore;) {
      [values, hasMore, hasThrown] = await nextBatch(owner.run, uses);
      const trouble = hasThrown ? values.pop() : undefined;
      for (let i = 0; i < values.length; i += columns || 1) {
        yield columns > 0 ? values.slice(i, i + columns) : values[i];
      }
      if (hasThrown) throw trouble;
    }
  } finally {
    stopRun(owner.run);
  }
}

module.exports = { callOnPool, generateOnPool };
