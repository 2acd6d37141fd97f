/** From GitHub's answers to a pull request as Muster tells of it. */
import type { Check, Pull } from '@muster/protocol/github';
import type { CheckRun, Detail, StatusContext } from './api/details.ts';
import type { Summary } from './api/summaries.ts';

const PASSED = new Set(['SUCCESS', 'NEUTRAL', 'SKIPPED']);
const PENDING = new Set([null, 'PENDING', 'EXPECTED']);

const DECISIONS = {
  APPROVED: 'approved',
  CHANGES_REQUESTED: 'changes-requested',
  REVIEW_REQUIRED: 'required',
} as const;
const VERDICTS: Record<string, Pull['reviews'][number]['verdict']> = {
  APPROVED: 'approved',
  CHANGES_REQUESTED: 'changes-requested',
  COMMENTED: 'commented',
};

interface Attempt {
  /** Attempts at one check have the same key, and the one with the highest order counts. */
  key: string;
  order: number;
  check: Check;
}

const stateOf = (word: string | null): Check['state'] =>
  PENDING.has(word) ? 'pending' : PASSED.has(word ?? '') ? 'passed' : 'failed';

/** By id and not by start, since a rerun that is still queued has no start. */
function fromRun(
  { databaseId, name, conclusion, detailsUrl, checkSuite }: CheckRun,
  repository: string,
): Attempt {
  const { app, workflowRun: run, status } = checkSuite;
  const own = app?.slug === 'github-actions' && checkSuite.repository.nameWithOwner === repository;
  return {
    key: JSON.stringify([app?.slug, run?.workflow.name, run?.event, name]),
    order: databaseId,
    check: {
      id: String(databaseId),
      name: run ? `${run.workflow.name} / ${name}` : name,
      state: stateOf(conclusion),
      url: detailsUrl,
      run: own && run ? run.databaseId : null,
      // Other apps often never complete their suite.
      settled: !run || status === 'COMPLETED',
    },
  };
}

function fromStatus({ context, state, createdAt, targetUrl }: StatusContext): Attempt {
  const check = { id: `${context}@${createdAt}`, name: context, url: targetUrl, run: null, settled: true };
  return { key: context, order: Date.parse(createdAt), check: { ...check, state: stateOf(state) } };
}

/** Only the latest run of each check counts. */
export function latestChecks(contexts: Detail['contexts'], repository: string): Check[] {
  const attempts = contexts.map((each) =>
    each.__typename === 'CheckRun' ? fromRun(each, repository) : fromStatus(each),
  );
  const latest = new Map(attempts.sort((a, b) => a.order - b.order).map(({ key, check }) => [key, check]));
  return [...latest.values()].sort((a, b) => a.name.localeCompare(b.name) || a.id.localeCompare(b.id));
}

export function toPull(summary: Summary, detail: Detail, before: Pull | null): Pull {
  const repository = summary.repository.nameWithOwner;
  const checks = latestChecks(detail.contexts, repository);
  const worst = (['failed', 'pending', 'passed'] as const).find((state) =>
    checks.some((check) => check.state === state),
  );
  const stillConflicts = summary.mergeable === 'UNKNOWN' && before?.url === summary.url && before.conflicts;
  return {
    repository,
    number: summary.number,
    url: summary.url,
    title: summary.title,
    state: summary.state === 'OPEN' ? 'open' : summary.state === 'MERGED' ? 'merged' : 'closed',
    draft: summary.isDraft,
    // The checks are this commit's, should a push have come between the two answers.
    headOid: detail.headRefOid,
    base: summary.baseRefName,
    conflicts: summary.state === 'OPEN' && (summary.mergeable === 'CONFLICTING' || stillConflicts),
    decision: summary.reviewDecision && DECISIONS[summary.reviewDecision],
    reviews: detail.reviews.flatMap(({ id, state, author }) => {
      const verdict = VERDICTS[state];
      return verdict ? [{ id, author: author?.login ?? 'ghost', verdict }] : [];
    }),
    threads: detail.threads,
    ci: worst ?? 'none',
    checks,
  };
}

/** The failed checks of a pull request that is still open. */
export function failuresOf(pull: Pull | null): Check[] {
  return pull?.state === 'open' ? pull.checks.filter(({ state }) => state === 'failed') : [];
}
