// `sumscope/assert` for `require`. Jest's own cannot load an ES module, and it gives each test file new globals, whose
// typed arrays ONNX Runtime refuses. So the package is loaded by Node itself, once for the process.
import vm = require("node:vm");

const outside: NodeJS.Process = vm.runInThisContext("process");
const assertions: typeof import("./assert.ts") = outside.getBuiltinModule("node:module").createRequire(__filename)(
  "./assert.js",
);

export = assertions;
