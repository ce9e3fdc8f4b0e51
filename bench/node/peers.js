// The peers that are half JavaScript: their iterators make each step's object here, and not in C.
'use strict';

/** `c` has new_state, free_state, next_count and next_one. */
function iteratorsOver(c) {
  const iteratorOf = (advance) => class {
    constructor(n) { this.state = c.new_state(n); }
    [Symbol.iterator]() { return this; }
    next() {
      const value = this.state === null ? 0 : advance(this.state);
      if (value === 0) this.return();
      return { value, done: value === 0 };
    }
    return() {
      if (this.state !== null) c.free_state(this.state);
      this.state = null;
      return { done: true };
    }
  };
  const Count = iteratorOf(c.next_count), Ones = iteratorOf(c.next_one);
  const count = (n) => new Count(n);
  return { count_to: count, impure_count_to: count, ones: (n) => new Ones(n) };
}

function koffi() {
  const library = require('koffi').load('./plain.so');
  const c = Object.fromEntries([
    'int64_t add(int64_t a, int64_t b)', 'int spaces(const char *text)',
    'int last_byte(const uint8_t *bytes, size_t size)', 'int64_t longest_collatz(int64_t last)',
    'void *new_state(int64_t end)', 'void free_state(void *state)', 'int64_t bump(void *state)',
    'int64_t next_count(void *state)', 'int64_t next_one(void *state)',
  ].map((prototype) => [/(\w+)\(/.exec(prototype)[1], library.func(prototype)]));
  const { add, spaces, bump, last_byte: lastByte, longest_collatz: longest } = c;
  return {
    add, spaces, old_add: add, ...iteratorsOver(c),
    last_byte: (bytes) => lastByte(bytes, bytes.length),
    longest_collatz: Object.assign((n) => longest(n),
      { async: require('node:util').promisify(longest.async) }),
    Counter: class {
      state = c.new_state(0);
      bump() { return bump(this.state); }
    },
  };
}

module.exports = {
  Tenon: () => require('tenon').load('./lib.so'),
  'Node-API': () => require('./peer.node'),
  'Node-API and JavaScript': () => iteratorsOver(require('./peer.node')),
  koffi,
};
