/** How every face words a review. */
import type { Fold, Review } from '@muster/protocol/review';
import { revealed } from '@muster/protocol/text';
import type { CleanPlan } from '@muster/protocol/workspaces';
import { count } from './wording.ts';

const MAX_NAMED = 5;

export const FOLDS: Record<Fold, string> = {
  lockfile: 'lockfile',
  generated: 'generated',
  renamed: 'only renamed',
  whitespace: 'only whitespace',
  binary: 'binary',
};

export function testNotes({ codeLines, testLines, untested }: Review['tests']): string[] {
  if (codeLines + testLines === 0) return [];
  if (testLines === 0) return [`No test changed beside ${count(codeLines, 'line')} of code`];
  const counts = `${count(testLines, 'line')} of tests changed beside ${count(codeLines, 'line')} of code`;
  const named = untested.slice(0, MAX_NAMED).map(revealed).join(', ');
  const rest = untested.length > MAX_NAMED ? ` and ${untested.length - MAX_NAMED} more` : '';
  return untested.length === 0 ? [counts] : [counts, `No changed test is named after ${named}${rest}`];
}

/** Why a worktree can go or must stay, and what goes with it. */
export function cleaningNotes({ verdict, reasons, trash, delete: deleted, end }: CleanPlan): string[] {
  const going = [
    ['To the trash', trash],
    ['Deleted as build output', deleted],
    ['Sessions that end', end.map(({ name }) => name)],
  ] as const;
  const lists = going.filter(([, names]) => verdict === 'ready' && names.length > 0);
  return [...reasons, ...lists.map(([label, names]) => `${label}: ${names.join(', ')}`)];
}
