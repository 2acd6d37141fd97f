import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, MusterError } from '@muster/protocol/errors';
import { printable } from '@muster/protocol/text';
import { Turns } from '@muster/system/turns';
import { Octokit } from '@octokit/core';
import { isCloud } from '../remote.ts';
import type { Tokens } from '../tokens.ts';
import { type Answer, silenceAfter } from './limits.ts';

const REQUEST_TIMEOUT_MS = 30_000;
/** GitHub asks for a second between writes. */
const WRITE_GAP_MS = 1000;

/** GitHub could not be asked. `kind` says what waiting can do about it. */
export class GitHubError extends MusterError {
  constructor(
    readonly kind: 'token' | 'limit' | 'outage' | 'rejected',
    message: string,
  ) {
    super(kind === 'rejected' ? 'refused' : 'failed', printable(message));
  }
}

export interface GraphqlError {
  type?: string;
  message: string;
  path?: (string | number)[];
}

interface Response<T> extends Pick<Answer, 'status' | 'headers'> {
  data: T;
}

function answerOf({ status, headers, data }: Response<unknown>): Answer {
  const { message, errors = [] } = (data ?? {}) as { message?: string; errors?: (GraphqlError | string)[] };
  const listed = errors.map((error) => (typeof error === 'string' ? { message: error } : error));
  return { status, headers, errors: [...(status >= 400 && message ? [{ message }] : []), ...listed] };
}

/** One host's API: one request at a time, and none while a rate limit lasts. */
export class Client {
  /** Milliseconds since the epoch. */
  silentUntil = 0;
  private strikes = 0;
  private lastWrite = 0;
  private readonly turns = new Turns();

  constructor(
    readonly host: string,
    private readonly baseUrl: () => string,
    private readonly tokens: Tokens,
    private readonly spent: (points: number) => void,
  ) {}

  /** Gives what GitHub could answer, with the errors for the rest. */
  async graphql<T>(query: string, variables: object): Promise<{ data: T; errors: GraphqlError[] }> {
    type Body = { data?: (T & { rateLimit?: { cost: number } | null }) | null; errors?: GraphqlError[] };
    const url = `${this.baseUrl().replace(/\/v3$/, '')}/graphql`;
    // Not Octokit's own `graphql`, which turns a partly good answer into an error.
    const { data, errors = [] } = await this.send<Body>(`POST ${url}`, { data: { query, variables } });
    this.spent(data?.rateLimit?.cost ?? 1);
    if (data) return { data, errors };
    throw new GitHubError('outage', `${this.host} could not answer: ${errors[0]?.message ?? 'no data'}`);
  }

  rest<T>(route: string, parameters: object): Promise<T> {
    return this.send(route, parameters, !route.startsWith('GET'));
  }

  private send<T>(route: string, parameters: object, writes = false): Promise<T> {
    return this.turns.take(this.host, async () => {
      if (writes) await sleep(Math.max(0, this.lastWrite + WRITE_GAP_MS - Date.now()));
      try {
        return await this.request<T>(route, parameters);
      } finally {
        if (writes) this.lastWrite = Date.now();
      }
    });
  }

  private async request<T>(route: string, parameters: object): Promise<T> {
    const { host, tokens } = this;
    if (Date.now() < this.silentUntil) throw this.limited();
    const auth = await tokens.tokenFor(host);
    if (!auth) throw this.badToken(`There is no token for ${host}.`);

    const request = { signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) };
    const octokit = new Octokit({ auth, baseUrl: this.baseUrl(), userAgent: 'muster', request });
    const response = await octokit
      .request(route, { ...parameters })
      .catch((error: { response?: Response<T> }) => {
        if (error.response) return error.response;
        throw new GitHubError(
          'outage',
          `${host} cannot be reached (${messageOf(error).replaceAll(auth, '…')}).`,
        );
      });
    this.judge(answerOf(response), auth);
    return response.data as T;
  }

  private judge(answer: Answer, auth: string): void {
    const silence = silenceAfter(answer, Date.now(), this.strikes);
    this.strikes = silence === undefined ? 0 : this.strikes + 1;
    if (silence !== undefined) {
      this.silentUntil = Date.now() + silence;
      throw this.limited();
    }
    const { status, errors } = answer;
    if (status === 401) throw this.badToken(`${this.host} refused the token.`, auth);
    if (status >= 500) throw new GitHubError('outage', `${this.host} is having trouble (HTTP ${status}).`);
    if (status < 400) return;
    const words = errors.flatMap(({ message }) => message ?? []).join(': ') || `HTTP ${status}`;
    throw new GitHubError('rejected', `${this.host} said no: ${words.replaceAll(auth, '…')}`);
  }

  private limited(): GitHubError {
    const time = new Date(this.silentUntil).toTimeString().slice(0, 5);
    return new GitHubError('limit', `${this.host} has limited requests. They go on at ${time}.`);
  }

  private badToken(cause: string, refused?: string): GitHubError {
    this.tokens.lookAgain(refused);
    const [flag, variable] = isCloud(this.host)
      ? ['', 'GH_TOKEN']
      : [` -h ${this.host}`, 'GH_ENTERPRISE_TOKEN'];
    return new GitHubError('token', `${cause} Run \`gh auth login${flag}\`, or set ${variable}.`);
  }
}
