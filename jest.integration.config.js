module.exports = {
  ...require('./jest.config'),
  testMatch: ['<rootDir>/test/integration/**/*.test.ts'],
  testPathIgnorePatterns: [],
  testRunner: '<rootDir>/jest.runner.js',
  // The AWS provider sleeps for 10 seconds after it makes an instance, and for a minute after a load balancer.
  maxConcurrency: 8,
  testTimeout: 600_000,
};
