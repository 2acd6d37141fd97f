/** Prompts that carry other people's text: logs and review comments. */
import type { FailureLog, Pull } from '@muster/protocol/github';
import { untrustedInPrompt } from '@muster/protocol/quoting';
import type { Thread } from '../api/details.ts';

export function fixPrompt({ number, headOid }: Pull, logs: FailureLog[]): string {
  const lines = logs.flatMap(({ check, url, lines: log }) => [`Failed: ${check} ${url ?? ''}`, ...log, '']);
  const task = `CI failed on pull request #${number}, at commit ${headOid.slice(0, 7)}. Find the cause and fix it, or say why the failure is not this branch's. Do not push unless I ask.`;
  return [task, untrustedInPrompt('output from CI', lines.slice(0, -1))].join('\n');
}

export function addressPrompt({ number }: Pull, threads: Thread[]): string {
  const lines = threads.flatMap(({ path, line, comments }) => [
    `${path}${line ? `:${line}` : ''}`,
    ...comments.nodes.flatMap(({ author, body }) => `${author?.login ?? 'ghost'}: ${body}`.split(/\r?\n/)),
    '',
  ]);
  const task = `Pull request #${number} has open review comments. Make the changes that are right, and tell me which you disagree with. Do not push or reply on GitHub unless I ask.`;
  return [task, untrustedInPrompt('what reviewers wrote', lines.slice(0, -1))].join('\n');
}
