// The steps of docs/start-terraform.md that need Terraform. test/package/samples.test.ts runs the others.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { command, findingsOf } from '../support/command';
import { blocksOf } from '../support/manual';
import { emptyFolder } from '../support/scratch';
import { Moto } from './support/moto';
import { Deployment } from './support/tofu';
import { runTool } from './support/tools';

let moto: Moto;
beforeAll(async () => {
  moto = await Moto.start();
});
afterAll(() => moto.stop());

test("the guide's root module applies, and its plan and its state pass the check", async () => {
  const folder = emptyFolder();
  for (const { code } of blocksOf('docs/start-terraform.md')) {
    const name = /^# (\w+\.(?:yaml|tf))\n/.exec(code)?.[1];
    if (name) writeFileSync(join(folder, name), code);
  }
  const firewall = ['--firewall', join(folder, 'firewall.yaml')];
  expect(command('render terraform', firewall, ['--out', join(folder, 'firewall')]).status).toBe(0);
  await runTool('tofu', ['fmt', '-check', '-diff', folder]);

  const deployment = new Deployment(moto);
  expect(findingsOf([await deployment.showPlan(folder)], firewall)).toEqual([]);
  await deployment.applyPlan();
  expect(findingsOf([await deployment.showState()], firewall)).toEqual([]);
});
