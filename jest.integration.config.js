module.exports = {
  ...require('./jest.config'),
  testMatch: ['<rootDir>/test/integration/**/*.test.ts'],
  testPathIgnorePatterns: [],
  // The packet tests wait for answers, and should not have to wait for a core too.
  maxWorkers: 1,
  maxConcurrency: 3,
  testTimeout: 600_000,
};
