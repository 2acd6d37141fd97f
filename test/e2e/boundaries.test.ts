import { cpSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { REPOSITORY } from '../rig/paths.ts';
import { test } from '../rig/test.ts';

const PACKAGES = { 'libs/protocol': 'protocol', 'services/pty': 'pty', 'services/status': 'status' };

/** The repository's own rules and tags, over packages that hold a single import. */
function check(rig, from, specifier, declared) {
  const { packageManager } = JSON.parse(readFileSync(join(REPOSITORY, 'package.json'), 'utf8'));
  rig.write('package.json', { name: 'root', packageManager, workspaces: Object.keys(PACKAGES) });
  for (const file of ['turbo.json', 'package-lock.json']) cpSync(join(REPOSITORY, file), join(rig.cwd, file));
  for (const [folder, name] of Object.entries(PACKAGES)) {
    mkdirSync(join(rig.cwd, folder), { recursive: true });
    cpSync(join(REPOSITORY, folder, 'turbo.json'), join(rig.cwd, folder, 'turbo.json'));
    const dependencies = folder === from && declared ? { [specifier]: '*' } : {};
    rig.write(`${folder}/package.json`, { name: `@muster/${name}`, dependencies });
    rig.write(`${folder}/src/main.ts`, folder === from ? `import { x } from '${specifier}';\n` : '');
  }
  return rig.run([join(REPOSITORY, 'node_modules/.bin/turbo'), 'boundaries'], {
    env: { TURBO_TELEMETRY_DISABLED: '1' },
  });
}

test.for([
  ['services/pty', '@muster/protocol', true, 0],
  ['services/pty', '@muster/status', true, 1],
  ['services/pty', '@muster/status', false, 1],
  ['services/pty', '../../status/src/main.ts', false, 1],
  ['libs/protocol', '@muster/pty', true, 1],
])(
  'when %s imports %s (declared: %s) the check exits %i',
  async ([from, specifier, declared, code], { rig }) => {
    expect((await check(rig, from, specifier, declared)).exitCode).toBe(code);
  },
);
