// A class for each type of handle, and for the objects of old plugins. See handles.c.
'use strict';

const { native, subject, Holder, addressOf, dispose } = require('./wire.js');
const { named } = require('./functions.js');

/** By the address of the runtime's class. */
const classes = new Map();

const asMethod = (name, call) => named(name, function (...args) {
  return call(this, ...args);
});

function close() {
  const address = addressOf(Object(this));
  if (address === 0 || typeof this === 'function') throw new TypeError('close: this is no handle');
  subject[0] = address;
  native.close(this);
}

function define(prototype, key, descriptor) {
  Object.defineProperty(prototype, key, { configurable: true, ...descriptor });
}

function addMethod(prototype, key, value) {
  define(prototype, key, { value, writable: true });
}

function addRole(prototype, name, call, role) {
  const method = asMethod(name, call);
  if (role === 'property') {
    define(prototype, name, { get: method });
    return;
  }
  addMethod(prototype, name, method);
  if (role === 'length') {
    define(prototype, 'length', { get() { return Number(call(this)); } });
  } else if (role === 'index' && !Object.hasOwn(prototype, 'get')) {
    addMethod(prototype, 'get', method);
  } else if (role === 'iterator') {
    addMethod(prototype, Symbol.iterator, method);
    if (call.async) addMethod(prototype, Symbol.asyncIterator, asMethod(name, call.async));
  }
}

/** `members` has the name, the function and the role of each. */
function defineClass(name, key, members, { closes = true } = {}) {
  if (classes.has(key)) return classes.get(key);

  const construct = members.find(([, , role]) => role === 'constructor')?.[1];
  const made = named(name, class {
    constructor(...args) {
      if (!construct) throw new TypeError(`${name} has no constructor`);
      const handle = construct(...args);
      if (handle === undefined) throw new Error(`${construct.name} failed`);
      return new.target === made ? handle : Object.setPrototypeOf(handle, new.target.prototype);
    }
  });
  const { prototype } = made;

  if (closes) addMethod(prototype, 'close', close);
  for (const [member, call, role] of members) {
    if (role !== 'constructor') addRole(prototype, member, call, role);
  }
  if (prototype.close) addMethod(prototype, dispose, function () { this.close(); });
  classes.set(key, made);
  return made;
}

/** For a class that no library has described. Its `close`, if any, is among its methods. */
function discoverClass(address, key) {
  subject[0] = address;
  const [name, ...methods] = native.describeClass();
  const members = [];
  while (methods.length > 0) members.push(methods.splice(0, 2));
  return defineClass(name, key, members, { closes: false });
}

function makeHandle(address, key) {
  const { prototype } = classes.get(key) ?? discoverClass(address, key);
  return new Holder(Object.create(prototype), address);
}

module.exports = { defineClass, makeHandle };
