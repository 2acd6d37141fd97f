/** How every face words a review. */
import type { Output } from '@muster/protocol/catalog';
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

/** What an explanation would send, and where. */
export function explainNotice({
  label,
  hosts,
  billedByCall,
  bytes,
  shown,
  withheld,
}: Output<'workspaces.explain'>): string[] {
  return [
    `This gives ${label} the branch's description, its commit messages, the names of its files and the changes in ${count(shown.length, 'file')}: ${Math.ceil(bytes / 1000)} KB.`,
    `It can send them to ${hosts.join(', ') || 'no host'}.`,
    `Lines that look like secrets are left out${withheld.length > 0 ? `, and the changes in ${withheld.map(revealed).join(', ')}` : ''}.`,
    ...(billedByCall ? ['That account may be billed for each call.'] : []),
  ];
}
