module.exports = {
  ...require('./jest.config'),
  testMatch: ['<rootDir>/test/package/**/*.test.ts'],
  testPathIgnorePatterns: [],
  // In CI, these tests get only the CPU time that the integration tests leave.
  testTimeout: 1_200_000,
};
