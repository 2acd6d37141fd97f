/** The service's reading of GitHub, against the fake and under a clock that the test moves. */
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { Host } from '@muster/github/host';
import { dueAt, HOUR, roundOf } from '@muster/github/polling/pace';
import { Watch } from '@muster/github/polling/watch';
import { FakeGitHub, TOKEN } from '../rig/github/server.ts';

const START = Date.parse('2026-03-01T10:00:00Z');
const MINUTE = 60_000;

let github, host, app, token;

beforeEach(async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: START });
  github = await FakeGitHub.start();
  app = github.repository('acme/app');
  token = TOKEN;
  const tokens = { tokenFor: async () => token, lookAgain() {} };
  host = new Host(
    'github.com',
    () => `http://${github.host}`,
    tokens,
    () => {},
  );
});

afterEach(() => {
  vi.useRealTimers();
  github.close();
});

const watchOf = (branch, pushesTo = 'acme/app') => new Watch({ pushed: 'a' }, { host, branch, pushesTo });

/** One round, as the poller makes it. Gives the news. */
async function read(...watches) {
  const results = await host.read(
    watches.map(({ target }) => target),
    watches.map(({ reading }) => reading),
  );
  return watches.flatMap((watch, index) => watch.take(results[index], Date.now()));
}

async function statusOf(branch, pushesTo) {
  const watch = watchOf(branch, pushesTo);
  await read(watch);
  return watch.status;
}

describe('paging', () => {
  test('a failure on the third page of checks counts, and so does an open thread on the second', async () => {
    const pull = github.open(app, 'big');
    for (let shard = 0; shard < 230; shard++) pull.check(`shard ${shard}`);
    pull.check('last', { conclusion: 'TIMED_OUT' });
    for (let line = 1; line <= 120; line++)
      pull.threads.push({ path: 'a', line, isResolved: line < 119, body: '' });
    expect((await statusOf('big')).pull).toMatchObject({ ci: 'failed', checks: { length: 231 }, threads: 2 });
  });

  test('a check that failed is green when its rerun, a page later, passed', async () => {
    const pull = github.open(app, 'flaky');
    pull.check('test', { conclusion: 'FAILURE' });
    for (let shard = 0; shard < 100; shard++) pull.check(`shard ${shard}`, { conclusion: 'SKIPPED' });
    pull.check('test');
    expect(await statusOf('flaky')).toMatchObject({ pull: { ci: 'passed' }, needsYou: false });
  });

  test("our pull request is found behind strangers' with the same branch name", async () => {
    const ours = github.open(app, 'patch-1');
    for (const owner of 'abcde')
      github.open(app, 'patch-1', github.repository(`${owner}/app`, { parent: app }));
    expect((await statusOf('patch-1')).pull.number).toBe(ours.number);
    expect((await statusOf('patch-1', 'c/app')).pull).toMatchObject({ number: 4, repository: 'acme/app' });
  });
});

test("the remote called upstream wins over a fork's parent", async () => {
  const middle = github.repository('team/app', { parent: app });
  const fork = github.repository('me/app', { parent: middle });
  for (const base of [middle, app]) github.open(base, 'work', fork);
  const watch = watchOf('work', 'me/app');
  watch.target.upstream = 'acme/app';
  await read(watch);
  expect(watch.pull.repository).toBe('acme/app');
});

describe('partial errors', () => {
  test('a repository that vanishes, or was never there, costs the others nothing', async () => {
    github.open(app, 'fine').check('test');
    github.open(github.repository('acme/abuse-reports'), 'old');
    const watches = [watchOf('old', 'acme/abuse-reports'), watchOf('fine'), watchOf('x', 'acme/typo')];
    await read(...watches);
    github.repositories.pop();
    await read(...watches);
    expect(watches.map(({ status }) => status)).toMatchObject([
      { pull: { number: 2 }, problem: expect.stringContaining('Could not resolve to a Repository') },
      { pull: { ci: 'passed' }, problem: null },
      { pull: null, problem: expect.stringContaining('has no acme/typo') },
    ]);
  });

  test('checks that the token may not read are never taken for none, and do not hide a merge', async () => {
    const pull = Object.assign(github.open(app, 'secret'), { checksForbidden: true });
    github.open(app, 'fine');
    const [secret, fine] = [watchOf('secret'), watchOf('fine')];
    await read(secret, fine);
    expect(secret.status).toMatchObject({ pull: null, problem: expect.stringContaining('may read checks') });
    expect(fine.status).toMatchObject({ pull: { ci: 'none' }, problem: null });
    pull.squash();
    await read(secret);
    expect(secret.status).toMatchObject({ pull: { state: 'merged' }, problem: null });
  });
});

describe('when GitHub cannot be asked', () => {
  let watch;

  beforeEach(async () => {
    github.open(app, 'work').check('test');
    await read((watch = watchOf('work')));
  });

  const spent = { 'x-ratelimit-remaining': 0, 'x-ratelimit-reset': (START + 20 * MINUTE) / 1000 };
  const left = { ...spent, 'x-ratelimit-remaining': 4000 };
  const primary = { message: 'API rate limit exceeded for user ID 1.' };
  const secondary = { message: 'You have exceeded a secondary rate limit. Please wait a few minutes.' };
  const inGraphql = (error) => ({ status: 200, body: { errors: [error] } });

  test.for([
    ['a spent budget, as 200', { ...inGraphql({ type: 'RATE_LIMITED', ...primary }), headers: spent }, 20],
    [
      'the same under its other name',
      { ...inGraphql({ type: 'RATE_LIMIT', message: 'API rate limit already exceeded' }), headers: spent },
      20,
    ],
    ['a spent budget, as 403', { status: 403, headers: spent, body: primary }, 20],
    ['a spent budget, as 429', { status: 429, headers: spent, body: primary }, 20],
    ['a secondary limit, as 200', { ...inGraphql(secondary), headers: left }, 1],
    ['a secondary limit, as 403', { status: 403, headers: left, body: secondary }, 1],
    [
      'a secondary limit with retry-after',
      { status: 403, headers: { ...left, 'retry-after': 180 }, body: secondary },
      3,
    ],
    ['a bare 429', { status: 429 }, 1],
  ])('%s brings silence until the reset, with the last state marked stale', async ([, reply, minutes]) => {
    github.trouble = reply;
    await read(watch);
    expect(watch.status).toMatchObject({
      pull: { ci: 'passed' },
      problem: expect.stringContaining('limited'),
    });
    expect(host.readyAt).toBe(START + minutes * MINUTE);

    github.trouble = undefined;
    const asked = github.requests.length;
    vi.setSystemTime(host.readyAt - 1);
    await read(watch);
    await expect(host.client.rest('GET /repos/acme/app/actions/jobs/1/logs', {})).rejects.toThrow('limited');
    expect(github.requests).toHaveLength(asked);

    vi.setSystemTime(host.readyAt);
    await read(watch);
    expect(watch.problem).toBe(null);
  });

  /** The waits, in seconds, that follow failed rounds. */
  async function waits(rounds) {
    const seconds = [];
    while (seconds.length < rounds) {
      expect(await read(watch)).toEqual([]);
      seconds.push((host.readyAt - Date.now()) / 1000);
      vi.setSystemTime(host.readyAt);
    }
    return seconds;
  }

  test('a secondary limit that keeps coming is waited out for longer each time', async () => {
    github.trouble = inGraphql(secondary);
    expect(await waits(3)).toEqual([60, 120, 240]);
  });

  test.for([
    ['a 502', { status: 502 }, 'HTTP 502'],
    ['a dropped connection', 'drop', 'cannot be reached'],
    ['a query that timed out', inGraphql({ message: 'Something went wrong' }), 'Something went wrong'],
    [
      "a proxy's own page",
      { status: 200, headers: { 'content-type': 'text/html' }, body: 'Sign in' },
      'could not answer',
    ],
  ])('%s is backed off from, and nothing is lost', async ([, reply, words]) => {
    github.trouble = reply;
    expect(await waits(8)).toEqual([5, 10, 20, 40, 80, 160, 300, 300]);
    expect(watch.status).toMatchObject({ pull: { ci: 'passed' }, problem: expect.stringContaining(words) });
    github.trouble = undefined;
    github.pulls[0].squash();
    expect(await read(watch)).toMatchObject([{ type: 'pull.merged' }]);
  });

  test.for([
    ['is wrong', 'ghp_wrong', 'refused the token. Run `gh auth login`'],
    ['cannot go in a header', 'ghp_wrong\nline', 'cannot be reached'],
  ])('a token that %s is named as the cause, and not quoted', async ([, bad, words]) => {
    token = bad;
    await read(watch);
    expect(watch.problem).toContain(words);
    expect(watch.problem).not.toContain('ghp_');
  });

  test('a write that meets an outage is not sent again', async () => {
    github.trouble = { status: 502 };
    const route = 'POST /repos/acme/app/actions/runs/77/rerun-failed-jobs';
    await expect(host.client.rest(route, {})).rejects.toThrow('502');
    expect(github.requests.filter((request) => request === route)).toHaveLength(1);
  });
});

describe('60 branches', () => {
  /** Polls for an hour, and gives the requests of each round and how often each branch was asked about. */
  async function anHour(watches, beforeRound = () => {}) {
    const [requests, looks] = [[], new Map()];
    for (
      let now = START;
      now < START + HOUR;
      now = Math.max(Math.min(...watches.map(dueAt)), host.readyAt, now + 200)
    ) {
      vi.setSystemTime(now);
      const round = roundOf(watches, now);
      const before = github.requests.length;
      beforeRound();
      await read(...round);
      requests.push(github.requests.length - before);
      for (const watch of round) looks.set(watch, (looks.get(watch) ?? 0) + 1);
    }
    return { requests, looks };
  }

  const names = Array.from({ length: 60 }, (_, index) => `branch-${index}`);

  test('take a few requests a round, and those with no pull request are asked about less', async () => {
    for (const name of names.slice(0, 40)) github.open(app, name).check('test', { conclusion: null });
    const watches = names.map((name) => watchOf(name));
    const { requests, looks } = await anHour(watches);
    expect(Math.max(...requests)).toBeLessThanOrEqual(5);
    expect(looks.get(watches[0])).toBeGreaterThan(100);
    expect(looks.get(watches[59])).toBeLessThan(30);
    expect(github.points).toBeLessThan(500);
  });

  test('stay under a tenth of the budget though all change all the time, and each is seen every two minutes', async () => {
    for (const name of names) github.open(app, name).check('test');
    const watches = names.map((name) => watchOf(name));
    const { looks } = await anHour(watches, () => {
      for (const pull of github.pulls) pull.title = pull.updatedAt = new Date().toISOString();
    });
    expect(github.points).toBeLessThan(500);
    expect(Math.min(...looks.values())).toBeGreaterThan(30);
  });
});
