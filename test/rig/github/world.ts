/** What the fake GitHub holds, and how its GraphQL schema sees that. Branches are in real bare repositories. */
import { execFileSync } from 'node:child_process';

export interface Repository {
  nameWithOwner: string;
  /** A bare repository. Without one, any branch exists. */
  folder?: string;
  parent?: Repository;
}

export interface CheckOptions {
  conclusion?: string | null;
  log?: string;
  run?: number;
  app?: string;
  /** Where it ran, if not in the pull request's own repository. */
  repository?: Repository;
}

/** Past 32 bits, as real ids are. */
let lastId = 100_000_000_000;

export function git(folder: string, ...args: string[]) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null' };
  const identity = ['-c', 'user.name=GitHub', '-c', 'user.email=github@example.invalid'];
  return execFileSync('git', ['-C', folder, ...identity, ...args], {
    env,
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim();
}

/** A GraphQL connection over a list, with GitHub's rule on page sizes. */
export function connection<T>(items: T[], { first, after }: { first?: number; after?: string }) {
  if (!first || first > 100) throw new Error('You must provide a `first` value of at most 100.');
  const start = Number(after ?? 0);
  const pageInfo = { hasNextPage: start + first < items.length, endCursor: String(start + first) };
  return { totalCount: items.length, nodes: items.slice(start, start + first), pageInfo };
}

export class FakePull {
  readonly __typename = 'PullRequest';
  readonly id = `PR_${++lastId}`;
  state = 'OPEN';
  title = 'A change';
  body = '';
  isDraft = false;
  baseRefName = 'main';
  mergeable = 'MERGEABLE';
  reviewDecision: string | null = null;
  updatedAt = new Date().toISOString();
  /** The head at the merge. */
  frozenOid?: string;
  /** Makes its checks unreadable, as for a token without that right. */
  checksForbidden = false;
  readonly checks: (Required<CheckOptions> & { databaseId: number; name: string; oid: string })[] = [];
  readonly statuses: { context: string; state: string; createdAt: string }[] = [];
  readonly reviews: { id: string; state: string; author: object }[] = [];
  readonly threads: { path: string; line: number; isResolved: boolean; body: string }[] = [];

  constructor(
    readonly repository: Repository,
    readonly number: number,
    readonly headRepository: Repository,
    readonly headRefName: string,
  ) {}

  get url() {
    return `https://github.com/${this.repository.nameWithOwner}/pull/${this.number}`;
  }

  get headRefOid() {
    const { folder } = this.headRepository;
    return (
      this.frozenOid ?? (folder ? git(folder, 'rev-parse', `refs/heads/${this.headRefName}`) : 'a'.repeat(40))
    );
  }

  /** Adds a run of a check on the present head. Earlier runs stay, as on GitHub. */
  check(name: string, options: CheckOptions = {}) {
    const usual = {
      conclusion: 'SUCCESS',
      log: '',
      run: 77,
      app: 'github-actions',
      repository: this.repository,
    };
    const check = { ...usual, ...options, databaseId: ++lastId, name, oid: this.headRefOid };
    this.checks.push(check);
    return check;
  }

  review(login: string, state: string) {
    this.reviews.push({ id: `PRR_${++lastId}`, state, author: { __typename: 'User', login } });
    this.updatedAt = new Date().toISOString();
  }

  latestReviews(page) {
    return connection(this.reviews, page);
  }

  reviewThreads(page) {
    const comments = (body: string) => (inner) =>
      connection([{ body, author: { __typename: 'User', login: 'reviewer' } }], inner);
    return connection(
      this.threads.map((thread) => ({ ...thread, comments: comments(thread.body) })),
      page,
    );
  }

  statusCheckRollup() {
    if (this.checksForbidden)
      throw Object.assign(new Error('Resource not accessible by personal access token'), {
        type: 'FORBIDDEN',
      });
    const head = this.headRefOid;
    const current = this.checks.filter(({ oid }) => oid === head);
    const runs = current.map((check) => ({
      ...check,
      __typename: 'CheckRun',
      detailsUrl: `${this.url}/checks?check_run_id=${check.databaseId}`,
      checkSuite: {
        status: current.some(({ run, conclusion }) => run === check.run && !conclusion)
          ? 'IN_PROGRESS'
          : 'COMPLETED',
        app: { slug: check.app },
        repository: check.repository,
        workflowRun:
          check.app === 'github-actions'
            ? { databaseId: check.run, event: 'pull_request', workflow: { name: 'CI' } }
            : null,
      },
    }));
    const all = [...runs, ...this.statuses.map((status) => ({ ...status, __typename: 'StatusContext' }))];
    const count = (states: string[]) =>
      [...new Set(states)].map((state) => ({ state, count: states.filter((each) => each === state).length }));
    const counts = {
      checkRunCountsByState: count(runs.map(({ conclusion }) => conclusion ?? 'IN_PROGRESS')),
      statusContextCountsByState: count(this.statuses.map(({ state }) => state)),
    };
    // As on GitHub, an earlier run that failed keeps the rollup red.
    const state = runs.some(({ conclusion }) => conclusion === 'FAILURE') ? 'FAILURE' : 'SUCCESS';
    return all.length > 0 ? { state, contexts: (page) => ({ ...connection(all, page), ...counts }) } : null;
  }

  /** Puts the branch's changes on the base as one new commit. */
  squash() {
    const { folder } = this.repository;
    const head = this.headRefOid;
    if (folder) {
      const source = this.headRepository.folder;
      if (source && source !== folder) git(folder, 'fetch', source, this.headRefName);
      const tree = git(folder, 'merge-tree', '--write-tree', this.baseRefName, head);
      const commit = git(
        folder,
        'commit-tree',
        tree,
        '-p',
        this.baseRefName,
        '-m',
        `${this.title} (#${this.number})`,
      );
      git(folder, 'update-ref', `refs/heads/${this.baseRefName}`, commit);
    }
    Object.assign(this, { state: 'MERGED', frozenOid: head, updatedAt: new Date().toISOString() });
  }
}
