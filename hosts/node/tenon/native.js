// The module in C. A package has another of this file, which chooses one for the system.
'use strict';

module.exports = require('./tenon.node');
