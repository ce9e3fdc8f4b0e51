const { deepEqual } = require('node:assert/strict');
const { words } = require(`./dist/try/node_modules/${'@NAME@'.toLowerCase()}`);

deepEqual([...words('mortise and tenon')], ['mortise', 'and', 'tenon']);
console.log('ok');
