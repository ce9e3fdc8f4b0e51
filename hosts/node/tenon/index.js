// require("tenon"). See module.c.
'use strict';

const { native } = require('./wire.js');
const { present } = require('./library.js');
const { collect } = require('./iterators.js');
const { Failure } = require('./errors.js');

/** The address of each library's tenon_library. */
const libraries = new WeakMap();

function forC(name) {
  if (typeof name !== 'string' || name.includes('\0')) {
    throw new TypeError('a name must be a string with no zero byte');
  }
  return `${name}\0`;
}

function load(path) {
  const isURL = path instanceof URL;
  const description = native.load(forC(isURL ? require('node:url').fileURLToPath(path) : path));
  const library = present(description);
  libraries.set(library, description[0]);
  return library;
}

function bindClass(library, name, variables = {}) {
  if (!libraries.has(library)) throw new TypeError('bindClass: a library must come from load');
  const entries = Object.entries(variables).map(([key, value]) => [forC(key), value]);
  const create = native.bindClass(libraries.get(library), [forC(name), ...entries.map(([key]) => key)]);
  return function () {
    const object = create();
    for (const [key, value] of entries) native.setVariable(object, key, value);
    return object;
  };
}

exports.load = load;
exports.bindClass = bindClass;
exports.collect = collect;
exports.Failure = Failure;
exports.version = native.version;
