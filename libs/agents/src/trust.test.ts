import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { trustArgs } from './trust.ts';

const folder = mkdtempSync(join(tmpdir(), 'trust-'));
afterAll(() => rmSync(folder, { recursive: true }));

test.for([
  [{ '/code/app': 'TRUST_FOLDER' }, true],
  [{}, false],
  [{ '/code/ap': 'TRUST_FOLDER' }, false],
  [{ '/code/app': 'DO_NOT_TRUST' }, false],
  [{ '/code/app': 'TRUST_FOLDER', '/code/app/api': 'DO_NOT_TRUST' }, false],
  [{ '/code/app': 'TRUST_FOLDER', '/code/app.fix': 'DO_NOT_TRUST' }, false],
  ['not rules', false],
])("with %j, Gemini's trust goes on to the worktree: %s", ([rules, passed]) => {
  const env = { GEMINI_CLI_TRUSTED_FOLDERS_PATH: join(folder, 'rules.json') };
  writeFileSync(
    env.GEMINI_CLI_TRUSTED_FOLDERS_PATH,
    typeof rules === 'string' ? rules : JSON.stringify(rules),
  );
  const args = trustArgs({ trust: 'gemini' }, { cwd: '/code/app.fix/api', twin: '/code/app/api', env });
  expect(args).toEqual(passed ? ['--skip-trust'] : []);
});
