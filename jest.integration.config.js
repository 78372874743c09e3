module.exports = {
  ...require('./jest.config'),
  testMatch: ['<rootDir>/test/integration/**/*.test.ts'],
  testPathIgnorePatterns: [],
  testRunner: '<rootDir>/jest.runner.js',
  // The packet tests wait for answers, and should not have to wait for a core too.
  maxWorkers: 1,
  // The AWS provider sleeps for 10 seconds after it makes a VPC, and for a minute after a load balancer.
  maxConcurrency: 8,
  testTimeout: 600_000,
};
