import { join } from 'node:path';

export const REPOSITORY = join(import.meta.dirname, '../..');
export const CLI = join(REPOSITORY, 'dist/muster.cjs');

/** What `npm test` fetches. Git ignores it. */
export const CACHE = join(REPOSITORY, '.cache');
export const CACHED_TOOLS = join(CACHE, 'bin');

export const SYSTEM_FOLDERS = [
  '/opt/homebrew/bin',
  '/usr/local/bin',
  '/usr/bin',
  '/bin',
  '/usr/sbin',
  '/sbin',
];
