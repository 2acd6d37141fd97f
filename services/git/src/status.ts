import type { GitStatus } from '@muster/protocol/git';
import { entries, git } from './run.ts';

type Change = GitStatus['files'][number];

export interface Status extends Omit<GitStatus, 'total'> {
  /** A folder's name ends in a slash. */
  ignored: string[];
}

/** How many fields come before the path, by the first letter of an entry. */
const FIELDS: Record<string, number> = { 1: 8, 2: 9, u: 10 };

function kindOf(type: string, states: string): Change['kind'] {
  if (type === 'u') return 'conflicted';
  if (type === '2') return 'renamed';
  if (states.includes('D')) return 'deleted';
  return states.includes('A') ? 'added' : 'modified';
}

function readHeader(status: Status, [key, value = '', other]: string[]): void {
  if (key === 'branch.oid' && value !== '(initial)') status.head = value;
  if (key === 'branch.head' && value !== '(detached)') status.branch = value;
  if (key === 'branch.upstream') status.upstream = { name: value, ahead: 0, behind: 0 };
  if (key === 'branch.ab' && status.upstream)
    Object.assign(status.upstream, { ahead: Number(value), behind: Math.abs(Number(other)) });
}

function parseStatus(output: string): Status {
  const status: Status = { branch: null, head: null, upstream: null, files: [], ignored: [] };
  const rest = entries(output).values();
  for (const entry of rest) {
    const fields = entry.split(' ');
    const [type = '', states = ''] = fields;
    const path = fields.slice(FIELDS[type] ?? 1).join(' ');
    if (type === '#') readHeader(status, fields.slice(1));
    else if (type === '!') status.ignored.push(path);
    else if (type === '?') status.files.push({ path, from: null, kind: 'untracked', staged: false });
    else {
      const from = type === '2' ? String(rest.next().value) : null;
      status.files.push({
        path,
        from,
        kind: kindOf(type, states),
        staged: type !== 'u' && states[0] !== '.',
      });
    }
  }
  return status;
}

/** Each flag that a user's settings could turn to hide a change is given outright. */
export async function readStatus(root: string, settings: string[] = []): Promise<Status> {
  const flags = ['--untracked-files=normal', '--ignored=matching', '--ignore-submodules=none'];
  return parseStatus(await git(root, [...settings, 'status', '--porcelain=v2', '--branch', '-z', ...flags]));
}
