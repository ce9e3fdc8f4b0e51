// Makes the object that stands for a library, from what library.c says of it.
'use strict';

const { native } = require('./wire.js');
const { defineClass } = require('./classes.js');

native.connect(require('./helpers.js'));

function present([, functions, handles]) {
  const classes = handles.map(([name, key, members]) => [name, defineClass(name, key, members)]);
  const others = functions.map(([name, call, role]) => [name, role === 'constant' ? call() : call]);
  return Object.fromEntries([...others, ...classes]);
}

module.exports = { present };
