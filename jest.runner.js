// Jest's usual runner, without a check that fails concurrent tests at random. Once any one of them has ended, Jest
// takes the others to be outside a test, and refuses a `require`. The command loads modules only when it needs them.
const runFile = require('jest-circus/runner').default;

module.exports = (globalConfig, config, environment, runtime, ...rest) => {
  runtime.leaveTestCode = () => {};
  return runFile(globalConfig, config, environment, runtime, ...rest);
};
