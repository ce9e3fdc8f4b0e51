// Generators as iterators. See iterators.c.
'use strict';

const { native, subject, numbers, count, hasThrown, announce, dispose } = require('./wire.js');

const { start, step, stop, watch } = native;

const stopRun = (run) => {
  subject[0] = run;
  stop();
};

const watchRun = (run, owner) => {
  subject[0] = run;
  watch(owner);
};

// Having the collector watch an iterator costs more than a whole short loop. So those that have
// just started are kept here, and only the ones that outstay this turn, or many others, are watched.
const MOST_YOUNG = 8;
const young = [];
let isWatchDue = false;
let watchYoung;

class Generator {
  #callee; // Until the first step.
  #args;
  #columns;
  #run = 0;
  #isRunning = false;

  // The batch. Numbers have an array of their own, so that they are not boxed.
  #at = 0;
  #count = 0;
  #numbers = [NaN];
  #values = null;
  #trouble = null;

  constructor(callee, args) {
    this.#callee = callee;
    this.#args = args;
    this.#columns = callee.columns;
  }

  // One object literal, so that a loop that has inlined this allocates none.
  next() {
    const done = this.#at >= this.#count && !this.#refill();
    let value;
    if (!done) {
      if (this.#columns !== 0) value = this.#takeRow();
      else if (this.#values === null) value = this.#numbers[this.#at++];
      else value = this.#values[this.#at++];
    }
    return { value, done };
  }

  return(value) {
    if (this.#isRunning) throw new TypeError('Generator is already running');
    const run = this.#run;
    this.#args = this.#values = this.#trouble = null;
    this.#at = this.#count = this.#run = 0;
    if (run !== 0) {
      this.#retire();
      stopRun(run);
    }
    return { value, done: true };
  }

  throw(exception) {
    this.return();
    throw exception;
  }

  [dispose]() {
    this.return();
  }

  #takeRow() {
    const batch = this.#values ?? this.#numbers, row = new Array(this.#columns);
    for (let i = 0; i < row.length; i++) row[i] = batch[this.#at++];
    return row;
  }

  #refill() {
    if (this.#isRunning) throw new TypeError('Generator is already running');
    if (this.#run === 0 && this.#args === null) return this.#end();

    const args = this.#args;
    if (args === null) subject[0] = this.#run;
    else this.#announce(args);
    this.#isRunning = true;
    let batch;
    try {
      batch = args === null ? step() : this.#start(args);
    } finally {
      this.#isRunning = false;
      this.#run = subject[0];
    }

    const n = this.#count = count[0];
    this.#at = 0;
    if (batch === undefined) {
      const mine = this.#numbers;
      for (let i = 0; i < n; i++) mine[i] = numbers[i];
      this.#values = null;
    } else if (hasThrown[0] === 0) {
      this.#values = n === 1 ? [batch] : batch;
    } else {
      this.#trouble = [batch.pop()];
      this.#values = batch;
    }
    if (this.#run === 0) this.#retire();
    else if (args !== null) this.#enrol();
    return n > 0 || this.#end();
  }

  #announce(args) {
    this.#args = null;
    announce(this.#callee.address, args);
  }

  // If the stack overflows on the way in, the subject is still the function, and is not a run.
  #start(args) {
    try {
      return args.length > 3 ? start(...args) : start(args[0], args[1], args[2]);
    } catch (error) {
      if (subject[0] === this.#callee.address) subject[0] = 0;
      throw error;
    }
  }

  #end() {
    const trouble = this.#trouble;
    this.#values = this.#trouble = null;
    if (trouble !== null) throw trouble[0];
    return false;
  }

  #enrol() {
    if (young.push(this) > MOST_YOUNG) watchYoung();
    if (isWatchDue) return;
    isWatchDue = true;
    queueMicrotask(() => {
      isWatchDue = false;
      watchYoung();
    });
  }

  #retire() {
    if (young.length > 0 && young[young.length - 1] === this) young.pop();
  }

  static {
    watchYoung = () => {
      const running = [];
      for (let iterator; (iterator = young.pop());) {
        if (iterator.#isRunning) running.unshift(iterator);
        else if (iterator.#run !== 0) watchRun(iterator.#run, iterator);
      }
      young.push(...running);
    };
  }
}
Object.setPrototypeOf(Generator.prototype,
  Object.getPrototypeOf(Object.getPrototypeOf([][Symbol.iterator]())));

function collect() {
  watchYoung();
  native.collect();
}

module.exports = { Generator, stopRun, watchRun, collect };
