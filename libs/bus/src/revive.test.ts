import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { serviceCommand, supervisorCommands } from './revive.ts';

test('under systemd, the supervisor leaves the cgroup that started it only if the user lingers', () => {
  const path = mkdtempSync(join(tmpdir(), 'path-'));
  onTestFinished(() => rmSync(path, { recursive: true }));
  writeFileSync(join(path, 'systemd-run'), '', { mode: 0o755 });
  const direct = serviceCommand('/build', 'supervisor');

  expect(supervisorCommands('/build', { lingers: true }, path)).toEqual([
    [
      join(path, 'systemd-run'),
      '--user',
      '--scope',
      '--collect',
      '--quiet',
      '--description=Muster',
      ...direct,
    ],
    direct,
  ]);
  expect(supervisorCommands('/build', { lingers: false }, path)).toEqual([direct]);
  expect(supervisorCommands('/build', undefined, path)).toEqual([direct]);
});
