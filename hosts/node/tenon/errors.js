// The errors that plugins throw, and those that pass through them from callbacks.
'use strict';

const { hasThrown } = require('./wire.js');

/** A function failed, and gave a reason. A callback throws one to do the same. */
class Failure extends Error {}
Failure.prototype.name = 'Failure';

const classes = { Error, TypeError, RangeError, Failure };

function makeError(className, message, number, errno) {
  const error = new classes[className](message);
  if (number > 0) error.number = number;
  if (errno > 0) {
    const codes = require('node:os').constants.errno;
    error.code = Object.keys(codes).find((code) => codes[code] === errno);
    error.errno = -errno;
  }
  return error;
}

/** The words for what a callback threw. The wire says that it has thrown, unless it is a Failure. */
function wordsFor(exception) {
  const words = typeof exception?.message === 'string'
    ? exception.message : require('node:util').inspect(exception);
  hasThrown[0] = exception instanceof Failure ? 0 : 1;
  return words;
}

module.exports = { Failure, makeError, wordsFor };
