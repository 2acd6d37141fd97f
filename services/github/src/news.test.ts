import fc from 'fast-check';
import { expect, test } from 'vitest';
import { newsBetween, toldAfter } from './news.ts';
import { latestChecks } from './pull.ts';

const pull = (more = {}) => ({
  url: 'u',
  number: 1,
  state: 'open',
  headOid: 'a',
  ci: 'none',
  checks: [],
  reviews: [],
  conflicts: false,
  ...more,
});
const types = (before, after) => newsBetween(before, after, []).map(({ type }) => type);

test('a merge, a review and a conflict are news once, and what was over before is none', () => {
  const reviewed = pull({ reviews: [{ id: 'r', author: 'a', verdict: 'approved' }], conflicts: true });
  expect(types(null, pull())).toEqual(['pull.opened']);
  expect(types(pull(), reviewed)).toEqual(['pull.reviewed', 'pull.conflicted']);
  expect(types(reviewed, reviewed)).toEqual([]);
  expect(types(pull(), pull({ state: 'merged' }))).toEqual(['pull.merged']);
  expect(types(pull({ state: 'merged' }), pull({ state: 'merged' }))).toEqual([]);
  expect(types(null, pull({ state: 'merged' }))).toEqual([]);
});

test('however runs start, end and are seen, each failure is told exactly once, and only when its run has ended', () => {
  const steps = fc.array(
    fc.record({ job: fc.nat(2), state: fc.constantFrom('pending', 'failed', 'passed') }),
    { maxLength: 30 },
  );
  const once = fc.property(steps, (changes) => {
    const jobs = new Map();
    const [due, heard] = [new Set(), []];
    let [before, told] = [pull(), []];
    for (const [index, { job, state }] of changes.entries()) {
      jobs.set(job, { id: `${index}`, name: `${index}`, state });
      const settled = [...jobs.values()].every((check) => check.state !== 'pending');
      const now = pull({ checks: [...jobs.values()].map((check) => ({ ...check, settled })) });
      for (const check of now.checks) if (settled && check.state === 'failed') due.add(check.name);
      heard.push(...newsBetween(before, now, told).flatMap(({ body }) => body.checks ?? []));
      [before, told] = [now, toldAfter(now, told)];
    }
    expect(heard.sort()).toEqual([...due].sort());
  });
  fc.assert(once, { seed: 1, numRuns: 300 });
});

test('only the latest run of a check counts, and the same name in another workflow is another check', () => {
  const run = (databaseId, conclusion, workflow = 'CI') => ({
    __typename: 'CheckRun',
    databaseId,
    name: 'test',
    conclusion,
    checkSuite: {
      status: 'COMPLETED',
      app: { slug: 'github-actions' },
      repository: { nameWithOwner: 'a/b' },
      workflowRun: { databaseId: 1, event: 'push', workflow: { name: workflow } },
    },
  });
  const status = (createdAt, state) => ({ __typename: 'StatusContext', context: 'deploy', createdAt, state });
  const contexts = [
    run(60_000_000_002, 'SUCCESS'),
    run(60_000_000_001, 'FAILURE'),
    run(3, 'TIMED_OUT', 'Nightly'),
    status('2027-01-02T00:00:00Z', 'PENDING'),
    status('2027-01-01T00:00:00Z', 'ERROR'),
  ];
  expect(latestChecks(contexts, 'a/b').map(({ name, state }) => `${name} ${state}`)).toEqual([
    'CI / test passed',
    'deploy pending',
    'Nightly / test failed',
  ]);
});
