module.exports = {
  ...require('./jest.config'),
  testMatch: ['<rootDir>/test/package/**/*.test.ts'],
  testPathIgnorePatterns: [],
  testTimeout: 600_000,
};
