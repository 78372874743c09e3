// These show change, not truth: test/vendors holds the vendors' tables. What may never change is held in
// test/promises.
import { synthOne } from './support/fixture';
import { FRAMEWORKS } from './support/frameworks';
import { CONSTRUCTS } from './support/registry';
import { SCENARIOS } from './support/scenarios';

describe.each(FRAMEWORKS)('$name', (framework) => {
  test.each(CONSTRUCTS)('%s', (construct) => {
    const { raw } = synthOne(framework, construct, (fixture) => SCENARIOS[construct](framework.lib, fixture));
    expect(raw.Resources ?? raw.resource).toMatchSnapshot();
  });
});
