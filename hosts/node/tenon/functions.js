// JavaScript's functions for a plugin's. See calls.c and aggregates.c.
'use strict';

const { types } = require('node:util');
const { native, subject, numbers, count, Holder, put, announce } = require('./wire.js');
const { Generator, stopRun } = require('./iterators.js');
const { callOnPool, generateOnPool } = require('./pool.js');

const { call, begin, addRow, addColumns, total } = native;

const aim = (address, n) => {
  subject[0] = address;
  count[0] = n;
};

const outcome = (value) => (value === undefined && count[0] === 1 ? numbers[0] : value);

// The usual numbers of arguments are spelt out, so that V8 calls C directly and makes no array.
const plain = ({ address }) => function (a, b, c) {
  const n = arguments.length;
  if (n > 3) return outcome(call(...announce(address, [...arguments])));
  if (n > 0) a = put(0, a);
  if (n > 1) b = put(1, b);
  if (n > 2) c = put(2, c);
  aim(address, n);
  return outcome(call(a, b, c));
};

const generator = (callee) => (...args) => new Generator(callee, args);

const isColumn = (value) => typeof value === 'object' && value !== null && Symbol.iterator in value;

/** Each iterable gives one argument of each row, and any other value is the same in all. */
function addRows(name, run, columns) {
  const iterators = columns.map((column) => (isColumn(column) ? column[Symbol.iterator]() : null));
  const first = iterators.findIndex((iterator) => iterator !== null);
  const uneven = () => new RangeError(`${name}: its iterables must have the same length`);
  if (first < 0) throw new TypeError(`${name}: an argument must be iterable`);

  const leader = iterators[first];
  const row = [...columns];
  iterators[first] = null;
  try {
    for (const value of { [Symbol.iterator]: () => leader }) {
      for (let i = 0; i < row.length; i++) {
        const step = iterators[i]?.next();
        if (step?.done) throw uneven();
        row[i] = i === first ? value : step ? step.value : columns[i];
      }
      addRow(...announce(run, row));
    }
    if (iterators.some((iterator) => iterator && !iterator.next().done)) throw uneven();
  } finally {
    for (const iterator of iterators) iterator?.return?.();
  }
}

const aggregate = ({ address, name }) => (...columns) => {
  subject[0] = address;
  const run = begin();
  try {
    const areAlike = columns.every((column) =>
      types.isTypedArray(column) && column.length === columns[0].length);
    subject[0] = run;
    if (!areAlike || !addColumns(...columns)) addRows(name, run, columns);
    subject[0] = run;
    return total();
  } finally {
    stopRun(run);
  }
};

const forms = { plain, generator, aggregate };
const pooledForms = { plain: callOnPool, generator: generateOnPool };

const named = (name, made) => Object.defineProperty(made, 'name', { value: name });

/** `access` has an r for each parameter that is a const handle, and a w for any other. */
function makeFunction(address, name, form, columns, canPool, access) {
  const callee = { address, name, columns, access, owner: null };
  const made = callee.owner = new Holder(named(name, forms[form](callee)), address);
  if (canPool && form in pooledForms) {
    made.async = named(name, (...args) => pooledForms[form](callee, args));
  }
  return made;
}

module.exports = { makeFunction, named };
