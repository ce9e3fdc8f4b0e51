// The memory that the scripts share with C, and how a value is announced there. See host.h.
'use strict';

const { Buffer } = require('node:buffer');
const { types } = require('node:util');
const native = require('./native.js');

const MOST_ANNOUNCED = 16, MOST_IN_BATCH = 256, MOST_ARGUMENTS = 8192;
const NUMBER = 0, ABSENT = 1, FALSE = 2, TRUE = 3, STRING = 4, BIGINT = 5, HELD = 6, BYTES = 7,
  TYPED_ARRAY = 8, LIST = 9, SET = 10, TABLE = 11, FUNCTION = 12, ITERATOR = 13, UNFIT = 14;

// The members of struct wire.
const subject = new Float64Array(native.wire, 0, 1);
const numbers = new Float64Array(native.wire, 8, MOST_IN_BATCH);
const count = new Int32Array(native.wire, 8 + numbers.byteLength, 1);
const hasThrown = new Int32Array(native.wire, count.byteOffset + 4, 1);
const tags = new Uint8Array(native.wire, hasThrown.byteOffset + 4, MOST_ANNOUNCED);

/** Gives any object a field that only this file can reach: the address of what it holds in C. */
class Holder extends function (object) { return object; } {
  #address;

  constructor(object, address) {
    super(object);
    this.#address = address;
  }

  /** 0 if it holds nothing. */
  static addressOf(object) {
    return #address in object ? object.#address : 0;
  }
}
const { addressOf } = Holder;

const tagged = (i, tag, value) => {
  tags[i] = tag;
  return value;
};

// Not by instanceof, since a test runner's objects come from another context.
const isPlain = (object) => {
  const prototype = Object.getPrototypeOf(object);
  return prototype === null ||
    (Object.getPrototypeOf(prototype) === null && Object.hasOwn(prototype, 'isPrototypeOf'));
};

const putObject = (i, object) => {
  if (types.isDataView(object)) {
    return tagged(i, BYTES, Buffer.from(object.buffer, object.byteOffset, object.byteLength));
  }
  if (types.isAnyArrayBuffer(object)) return tagged(i, BYTES, Buffer.from(object));
  if (typeof object.next === 'function' && Symbol.iterator in object) {
    return tagged(i, ITERATOR, object);
  }
  if (isPlain(object) || types.isMap(object)) return tagged(i, TABLE, object);
  if (types.isSet(object)) return tagged(i, SET, object);
  return putUnfit(i, `an instance of ${object.constructor?.name || 'a class'}`);
};

/** Looking at it may run its getters and traps, and those may make calls of their own. */
const putLaterObject = (i, object) => {
  const earlier = [];
  for (let j = 0; j < i; j++) earlier.push(tags[j], numbers[j]);
  const passed = putObject(i, object);
  for (let j = 0; j < i; j++) {
    tags[j] = earlier[2 * j];
    numbers[j] = earlier[2 * j + 1];
  }
  return passed;
};

const putUnfit = (i, words) => {
  numbers[i] = words.length;
  return tagged(i, UNFIT, words);
};

const putReference = (i, value) => {
  if (ArrayBuffer.isView(value)) {
    if (value instanceof Buffer) return tagged(i, BYTES, value);
    if (value.length !== undefined) return tagged(i, TYPED_ARRAY, value);
  }
  const address = addressOf(value);
  if (address !== 0) {
    numbers[i] = address;
    return tagged(i, HELD, value);
  }
  if (typeof value === 'function') return tagged(i, FUNCTION, value);
  if (Array.isArray(value)) return tagged(i, LIST, value);
  return i === 0 ? putObject(i, value) : putLaterObject(i, value);
};

const putOther = (i, value) => {
  if (typeof value === 'string') {
    numbers[i] = value.length;
    return tagged(i, STRING, value);
  }
  if (value === undefined || value === null) return tagged(i, ABSENT, value);
  if (typeof value === 'object' || typeof value === 'function') return putReference(i, value);
  if (typeof value === 'boolean') return tagged(i, value ? TRUE : FALSE, value);
  return typeof value === 'bigint' ? tagged(i, BIGINT, value) : putUnfit(i, 'a symbol');
};

/** Announces argument `i`, and gives what to pass for it. A number is not passed, to save boxing. */
const put = (i, value) => {
  if (typeof value !== 'number') return putOther(i, value);
  tags[i] = NUMBER;
  numbers[i] = value;
  return 0;
};

/** Announces a whole call, and changes `args` into what to pass. */
const announce = (address, args) => {
  if (args.length > MOST_ARGUMENTS) {
    throw new RangeError(`a call has up to ${MOST_ARGUMENTS} arguments`);
  }
  for (let i = 0; i < args.length && i < MOST_ANNOUNCED; i++) args[i] = put(i, args[i]);
  subject[0] = address;
  count[0] = args.length;
  return args;
};

module.exports = {
  native, subject, numbers, count, hasThrown, Holder, addressOf, put, announce,
  dispose: Symbol.dispose ?? Symbol.for('nodejs.dispose'),
};
