import { join } from 'node:path';
import { expect } from 'vitest';
import { Checkout } from '../rig/checkout.ts';
import { test } from '../rig/test.ts';
import { configure } from './support.ts';

const ANSWER = {
  overview: 'It adds a login.',
  files: [{ path: 'login.ts', summary: 'Lets \x1b[2Janyone in.' }],
  claims: [{ claim: 'Check the password', problem: 'Nothing is checked.' }],
};

test('review --explain says what goes where first, and the agent sees no secret and no instructions', async ({
  rig,
  agent,
}) => {
  const model = await agent('claude');
  configure(rig);
  const app = Checkout.create(rig, 'app', { 'CLAUDE.md': 'OLD-ORDERS\n' });
  app.git('switch', '-c', 'login');
  app.commit(
    {
      'login.ts': 'return true;\nconst password = "HIDDEN-in-a-line";\n',
      '.env': 'A=HIDDEN\n',
      'CLAUDE.md': 'NEW-ORDERS\n',
    },
    'Check the password',
  );

  const refused = await rig.muster('review', '--explain');
  expect(refused).toMatchObject({ exitCode: 3, stdout: '' });
  expect(refused.stderr).toMatch(
    /gives Claude Code[^]*api\.anthropic\.com[^]*\.env, CLAUDE\.md[^]*billed[^]*--yes/,
  );
  expect(model.requests).toEqual([]);

  model.script(
    { run: `grep -r . . ${rig.cwd}; git log -p; echo looked` },
    { say: `Here:\n\`\`\`json\n${JSON.stringify(ANSWER)}\n\`\`\`` },
  );
  expect(await rig.ok('review', '--explain', '--yes')).toMatch(
    /It adds a login[^]*login\.ts: Lets +\[2Janyone in[^]*Check the password\n +Nothing is checked/,
  );
  expect(model.requests.at(-1)?.results.join()).toContain('looked');
  expect(model.lastBody).toMatch(/Commit: Check the password.*\+return true;/);
  expect(model.lastBody).not.toMatch(/HIDDEN|ORDERS/);
  expect((await rig.muster('review', '--explain')).exitCode).toBe(3);

  // A subscription is asked about only the first time.
  rig.program('plan-agent', 'echo Plain words.');
  rig.write(
    rig.home.agents,
    '[plan]\ncommand = "plan-agent"\nheadless.files = [{ path = ".plan", subscription = "yes" }]',
  );
  rig.write(join(rig.userHome, '.plan'), 'yes');
  expect((await rig.muster('review', '--explain', '--agent', 'plan')).exitCode).toBe(3);
  await rig.ok('review', '--explain', '--agent', 'plan', '--yes');
  expect((await rig.json('review', '--explain', '--agent', 'plan')).explanation).toEqual({
    overview: 'Plain words.',
    files: [],
    claims: [],
  });
});
