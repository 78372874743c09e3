// These show change, not truth: test/platforms holds the vendors' tables. A changed logical ID, address, name or group
// description here would replace users' resources, so fix the code and not the snapshot.
import { synthOne } from './support/fixture';
import { FRAMEWORKS } from './support/frameworks';
import { SCENARIOS } from './support/scenarios';

describe.each(FRAMEWORKS)('$name', (framework) => {
  test.each(Object.keys(SCENARIOS))('%s', (construct) => {
    const { raw } = synthOne(framework, construct, (fixture) => SCENARIOS[construct](framework.lib, fixture));
    expect(raw.Resources ?? raw.resource).toMatchSnapshot();
  });
});
