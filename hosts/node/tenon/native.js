// The module in C. A package has one for each system, and so another path here.
//
// Its state belongs to one evaluation of these scripts, and a test runner such as Jest evaluates
// them again for each file. `require` would give them all the first one's.
'use strict';

process.dlopen(module, require.resolve('./tenon.node'));
