'use strict';

const { test } = require('node:test');
const { equal, deepEqual, throws, ok } = require('node:assert/strict');
const nodesZlib = require('node:zlib');
const { tenon } = require('./plugins.js');

test('zlib agrees with Node\'s own', async () => {
  const zlib = tenon.load('zlib'), data = require('node:crypto').randomBytes(1e5);
  deepEqual(nodesZlib.gunzipSync(await zlib.gzip.async(data)), data);
  deepEqual(zlib.uncompress(nodesZlib.deflateSync(data)), data);
  equal(zlib.crc32(Buffer.from('123456789')), 0xCBF43926);
  deepEqual([...zlib.lines('two.gz')], ['one', 'two']);
});

test('regex finds, splits, and replaces through a callback', () => {
  const regex = tenon.load('regex'), word = regex.compile('[^ ]+');
  ok(word instanceof regex.Regex);
  deepEqual([...word.find(' à  b')], ['à', 'b']);
  deepEqual([...regex.compile(', *').split('a, b,c')], ['a', 'b', 'c']);
  equal(word.replace('a b', () => 'x'), 'x x');
  throws(() => regex.compile('('), /missing closing parenthesis/);
});

test('vectors takes and gives typed arrays', async () => {
  const vectors = tenon.load('vectors');
  equal(vectors.distance(Float32Array.of(0, 0), [3, 4]), 5);
  deepEqual(await vectors.normalized.async([3, 4]), Float32Array.of(0.6, 0.8));
  equal(vectors.median(Float64Array.of(9, 1, 2)), 2);
});
