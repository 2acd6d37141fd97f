import { isDeepStrictEqual } from 'node:util';
import type { Output } from '@muster/protocol/catalog';
import { messageOf } from '@muster/protocol/errors';
import { Client, GitHubError } from './api/client.ts';
import { type Detail, DETAILS_PER_QUERY, fetchDetails } from './api/details.ts';
import {
  type Branch,
  describeRepository,
  lookUp,
  type RepositoryInfo,
  type Summary,
} from './api/summaries.ts';
import { affordableAt, backOff, spend } from './polling/pace.ts';
import type { Tokens } from './tokens.ts';

/** A branch as git knows it. Repositories are `owner/name`. */
export interface Target {
  host: Host;
  branch: string;
  pushesTo: string;
  /** The remote called `upstream`, if it is on the same host. */
  upstream: string | undefined;
}

/** A pull request as GitHub gave it. */
export interface Reading {
  summary: Summary;
  detail: Detail;
  /** When the detail was fetched. */
  time: number;
}

export type Result = Reading | null | GitHubError;

const MAX_BATCH = 50;
/** A summary does not show every change, such as a thread that was resolved. */
const DETAIL_MAX_AGE_MS = 5 * 60_000;

function batchesOf<T>(items: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

/** A refusal concerns one repository. Any other failure concerns the host, and ends the round. */
function refusal(error: unknown): GitHubError {
  if (error instanceof GitHubError && error.kind === 'rejected') return error;
  throw error;
}

/** One GitHub: reads many branches in few requests, and knows when it may be polled again. */
export class Host {
  readonly client: Client;
  private readonly repositories = new Map<string, RepositoryInfo>();
  private budget = 0;
  private batch = MAX_BATCH;
  private failures = 0;
  private retryAt = 0;

  constructor(name: string, baseUrl: () => string, tokens: Tokens, spent: (points: number) => void) {
    this.client = new Client(name, baseUrl, tokens, (points) => {
      this.budget = spend(this.budget, points, Date.now());
      spent(points);
    });
  }

  /** Polling waits until then. What a user asks for waits only for GitHub's own limits. */
  get readyAt(): number {
    return Math.max(affordableAt(this.budget), this.retryAt, this.client.silentUntil);
  }

  /** Something has changed that may mend a failure, such as a new token. */
  retryNow(): void {
    this.retryAt = 0;
  }

  async identify(): Promise<Output<'github.hosts'>[number]> {
    const { host } = this.client;
    try {
      const { data } = await this.client.graphql<{ viewer: { login: string } }>(
        'query Viewer { viewer { login } }',
        {},
      );
      return { host, login: data.viewer.login, problem: null };
    } catch (error) {
      return { host, login: null, problem: messageOf(error) };
    }
  }

  async branchOf({ branch, pushesTo, upstream }: Target): Promise<Branch> {
    const info = this.repositories.get(pushesTo) ?? (await describeRepository(this.client, pushesTo));
    this.repositories.set(pushesTo, info);
    const head = info.nameWithOwner;
    return {
      name: branch,
      head,
      bases: [...new Set([upstream ?? info.parent?.nameWithOwner ?? head, head])],
    };
  }

  /** One result for each target. An earlier reading saves fetching the detail of what has not changed. */
  async read(targets: Target[], earlier: (Reading | undefined)[] = []): Promise<Result[]> {
    try {
      const results = await this.addDetails(await this.summaries(targets), earlier);
      this.failures = this.retryAt = 0;
      this.batch = Math.min(this.batch + 1, MAX_BATCH);
      return results;
    } catch (error) {
      const failure =
        error instanceof GitHubError
          ? error
          : new GitHubError('outage', `${this.client.host} gave an answer that Muster cannot read.`);
      // A query that is too heavy looks like an outage.
      if (failure.kind === 'outage') this.batch = Math.ceil(this.batch / 2);
      if (failure.kind !== 'limit') this.retryAt = Date.now() + backOff(++this.failures);
      return targets.map(() => failure);
    }
  }

  private async summaries(targets: Target[]): Promise<(Summary | null | GitHubError)[]> {
    const refused = new Map<string, GitHubError>();
    const branches: (Branch | GitHubError)[] = [];
    for (const target of targets) {
      const branch = refused.get(target.pushesTo) ?? (await this.branchOf(target).catch(refusal));
      if (branch instanceof GitHubError) refused.set(target.pushesTo, branch);
      branches.push(branch);
    }
    const known = branches.filter((branch): branch is Branch => !(branch instanceof GitHubError));
    const found: (Summary | null | GitHubError)[] = [];
    for (const batch of batchesOf(known, this.batch)) found.push(...(await lookUp(this.client, batch)));
    return branches.map((branch) => (branch instanceof GitHubError ? branch : (found.shift() ?? null)));
  }

  private async addDetails(
    summaries: (Summary | null | GitHubError)[],
    earlier: (Reading | undefined)[],
  ): Promise<Result[]> {
    const time = Date.now();
    const reusable = summaries.map((summary, index) => {
      const reading = earlier[index];
      const current =
        reading && (reading.summary.state !== 'OPEN' || time - reading.time < DETAIL_MAX_AGE_MS);
      return current && isDeepStrictEqual(reading.summary, summary) ? reading : undefined;
    });
    const wanted = summaries.flatMap((summary, index) =>
      summary && !(summary instanceof GitHubError) && !reusable[index] ? [summary.id] : [],
    );
    const details: (Detail | GitHubError)[] = [];
    for (const ids of batchesOf(wanted, DETAILS_PER_QUERY))
      details.push(...(await fetchDetails(this.client, ids)));

    return summaries.map((summary, index) => {
      if (!summary || summary instanceof GitHubError) return summary;
      const detail = reusable[index]?.detail ?? details.shift();
      return !detail || detail instanceof GitHubError
        ? (detail ?? null)
        : { summary, detail, time: reusable[index]?.time ?? time };
    });
  }
}
