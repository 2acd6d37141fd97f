import { appendFile, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { readText } from '@muster/store/json';
import type { Repository } from './repository.ts';

/** Adds a line to the repository's private list of ignored files, which all its worktrees share. */
export async function exclude({ commonDir }: Repository, pattern: string): Promise<void> {
  const file = join(commonDir, 'info', 'exclude');
  const text = readText(file) ?? '';
  if (text.split(/\r?\n/).includes(pattern)) return;
  await mkdir(join(commonDir, 'info'), { recursive: true });
  await appendFile(file, `${/[^\n]$/.test(text) ? '\n' : ''}${pattern}\n`);
}
