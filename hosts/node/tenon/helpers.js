// What C has the scripts do, because Node-API cannot do it, or is many times slower.
'use strict';

const { types } = require('node:util');
const { count, put } = require('./wire.js');
const { makeError, wordsFor } = require('./errors.js');
const { makeFunction } = require('./functions.js');
const { makeHandle } = require('./classes.js');

/** A table's keys and values alternate. */
function partsOf(container) {
  const parts = [];
  if (types.isMap(container)) {
    for (const [key, value] of container) parts.push(key, value);
  } else if (Array.isArray(container) || ArrayBuffer.isView(container)) {
    for (let i = 0; i < container.length; i++) parts.push(container[i]);
  } else if (types.isSet(container)) {
    for (const member of container) parts.push(member);
  } else {
    for (const key of Object.keys(container)) parts.push(key, container[key]);
  }
  return parts.length > 0 && parts.every((part) => typeof part === 'number')
    ? new Float64Array(parts) : parts;
}

function firstName(names, container, name) {
  if (!names.has(container)) names.set(container, name);
  return names.get(container);
}

function append(container, ...parts) {
  if (Array.isArray(container)) {
    for (const part of parts) container.push(part);
    return container;
  }

  const isSet = container instanceof Set;
  for (let i = 0; i < parts.length; i += isSet ? 1 : 2) {
    const key = parts[i], value = parts[i + 1];
    if (!isSet && !(container instanceof Map)) {
      // Not by assignment, since a field may be called __proto__.
      Object.defineProperty(container, key,
        { value, writable: true, enumerable: true, configurable: true });
    } else if (container.has(key)) {
      throw new RangeError(`two keys of the result are both ${String(key)} in JavaScript`);
    } else if (isSet) {
      container.add(key);
    } else {
      container.set(key, value);
    }
  }
  return container;
}

/** In the order of tenon_kind, from TENON_KIND_BOOL. */
const arrayClasses = [Uint8Array, Int8Array, Int16Array, Int32Array, BigInt64Array, Uint8Array,
  Uint16Array, Uint32Array, BigUint64Array, Float32Array, Float64Array];

/** The first `size` bytes of a Buffer, as elements of that kind, or as bytes if it is 0. */
function viewOf(buffer, kind, size) {
  if (kind === 0) return size === buffer.length ? buffer : buffer.subarray(0, size);
  const Elements = arrayClasses[kind - 1];
  return new Elements(buffer.buffer, buffer.byteOffset, size / Elements.BYTES_PER_ELEMENT);
}

function nextOf(iterator) {
  const { value, done } = iterator.next();
  count[0] = done ? 0 : 1;
  return value;
}

// See collection.c. Each thing in the runtime's heap has an array of what it leads to, which is
// found by its address while the mirror is being built, and then only from the objects in `roots`.
let roots;

function newMirror() {
  roots = new WeakMap();
  return new Map();
}

function reflect(mirror, from, to) {
  const partAt = (address) => mirror.get(address) ?? mirror.set(address, []).get(address);
  const target = typeof to === 'number' ? partAt(to) : to;
  if (typeof from === 'number') partAt(from).push(target);
  else roots.set(from, target);
}

module.exports = {
  put, partsOf, firstName, append, viewOf, makeError, makeFunction, makeHandle, nextOf, wordsFor,
  newMirror, reflect,
  isWellFormed: (string) => string.isWellFormed(),
  listOf: (...parts) => parts,
  newCollection: (isMap) => (isMap ? new Map() : new Set()),
  bigintOf: (hex) => (hex[0] === '-' ? -BigInt(`0x${hex.slice(1)}`) : BigInt(`0x${hex}`)),
  endOf: (iterator) => iterator.return?.(),
};
