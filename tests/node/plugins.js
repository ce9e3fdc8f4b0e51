// What the tests in this folder share. test_node.py builds the plugins, and puts them in OI_NATIVE.
'use strict';

const tenon = require('tenon');

const detach = (view) => structuredClone(view.buffer, { transfer: [view.buffer] });

async function until(isSo) {
  while (!isSo()) await new Promise((resolve) => setTimeout(resolve, 2));
}

module.exports = { tenon, old: tenon.load('specimen'), typed: tenon.load('typed'), detach, until };
