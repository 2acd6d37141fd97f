import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { MusterError } from '@muster/protocol/errors';

/** `FILE`, `FILE:LINE`, or as compilers print it, `FILE:LINE:COLUMN`. A file that has such a name wins. */
export function placeInFile(typed: string): { path: string; line?: number } {
  if (typed === '') throw new MusterError('usage', 'The path is empty. Give a file.');
  const [, file, line] = /^(.+?):(\d{1,9})(?:[:-]\d+)?:?$/s.exec(typed) ?? [];
  if (file === undefined || existsSync(typed)) return { path: resolve(typed) };
  return { path: resolve(file), line: Math.max(1, Number(line)) };
}
