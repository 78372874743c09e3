// Jest's Node environment, without two costs that made the tests several times slower.
const vm = require('node:vm');
const { TestEnvironment } = require('jest-environment-node');

module.exports = class extends TestEnvironment {
  constructor(config, context) {
    // Jest's sandbox sends each read of a global, such as `Number`, through a proxy, which V8 cannot optimize. Node
    // 20.18 and later can make a sandbox with an ordinary global object, but Jest has no option for that.
    const { createContext } = vm;
    vm.createContext = (proxy) => createContext(vm.constants?.DONT_CONTEXTIFY ?? proxy);
    try {
      super(config, context);
    } finally {
      vm.createContext = createContext;
    }

    // CDK and CDKTF record a stack trace on a plain object for each resource and token. Errors keep theirs.
    const { Error: SandboxError, Object: SandboxObject } = this.global;
    const { captureStackTrace } = SandboxError;
    SandboxError.captureStackTrace = function capture(target, below = capture) {
      if (target.constructor === SandboxObject) target.stack = '';
      else captureStackTrace(target, below);
    };
  }
};
