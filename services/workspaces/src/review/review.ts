import type { Input } from '@muster/protocol/catalog';
import { READ } from '@muster/protocol/patience';
import type { Review } from '@muster/protocol/review';
import type { Scope } from '../registry.ts';
import { badgesOf } from './badges.ts';
import { arrange, classify } from './files.ts';
import { indexPatch } from './patch.ts';
import { risksOf } from './risks.ts';

/** A review does not wait longer for the pull request's description. */
const GITHUB_MS = 3000;

type Request = Input<'workspaces.review'>;

async function pullDescription({ bus }: Scope, { path, env }: Request): Promise<string> {
  try {
    const { pull, body } = await bus.call('github.pull', { path, env }, { timeoutMs: GITHUB_MS });
    return pull ? `#${pull.number} ${pull.title}\n\n${body}`.trim() : '';
  } catch (error) {
    bus.report(error);
    return '';
  }
}

export async function review(scope: Scope, request: Request): Promise<Review> {
  const { bus, registry } = scope;
  const checkout = await bus.call('git.locate', { path: request.path }, READ);
  const record = checkout ? registry.at(checkout.root) : undefined;
  const place = { path: request.path, base: request.base ?? (record && registry.baseOf(record)) };
  const summary = await bus.call('git.summary', { ...place, exact: Boolean(request.base) }, READ);
  const [diff, commits, pull] = await Promise.all([
    bus.call('git.diff', { ...place, patch: true }, READ),
    bus.call('git.log', place, READ),
    summary.remote && !request.offline ? pullDescription(scope, request) : '',
  ]);
  const files = classify(diff.files, indexPatch(diff.patch ?? ''));
  const descriptions: Review['descriptions'] = [
    { source: 'pull request', text: pull },
    { source: 'workspace', text: [record?.purpose, record?.summary].filter(Boolean).join('\n\n') },
  ];
  return {
    branch: summary.branch,
    head: summary.head,
    base: summary.base,
    from: diff.from,
    uncommitted: summary.uncommitted,
    size: summary.diff,
    descriptions: descriptions.filter(({ text }) => text),
    commits,
    commitCount: summary.commits,
    badges: record ? badgesOf(record.passes, summary.head) : [],
    risks: files.flatMap(risksOf),
    ...arrange(request.hunks ? files : files.map((file) => ({ ...file, hunks: null }))),
    truncated: diff.truncated,
  };
}
