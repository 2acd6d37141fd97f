import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { MusterError } from '@muster/protocol/errors';
import { canAsk } from '../confirm.ts';

export function editFile(file: string): void {
  mkdirSync(dirname(file), { recursive: true });
  if (!canAsk()) throw new MusterError('usage', `An editor needs a terminal. Edit ${file} yourself.`);
  // Through a shell, because the variable may hold flags, as in `code --wait`.
  const editor = process.env.VISUAL || process.env.EDITOR || 'vi';
  const { status } = spawnSync('/bin/sh', ['-c', `${editor} "$1"`, 'sh', file], { stdio: 'inherit' });
  if (status !== 0)
    throw new MusterError('failed', `${editor} failed. Set EDITOR, or edit ${file} yourself.`);
}
