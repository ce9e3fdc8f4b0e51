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

let thrown;

/** Gives the words for what a callback threw. Unless it is a Failure, keeps it to throw again. */
function keepThrown(exception) {
  const isFailure = exception instanceof Failure;
  const words = typeof exception?.message === 'string'
    ? exception.message : require('node:util').inspect(exception);
  if (!isFailure) thrown = exception;
  hasThrown[0] = isFailure ? 0 : 1;
  return words;
}

function takeThrown() {
  const exception = thrown;
  thrown = undefined;
  return exception;
}

module.exports = { Failure, makeError, keepThrown, takeThrown };
