/** A strict fake of github.com and of an Enterprise server, as their documentation describes them. */
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Changes } from '../changes.ts';
import { runQuery } from './graphql.ts';
import { FakePull, git, type Repository } from './world.ts';

export const TOKEN = 'ghp_made-up-for-tests';

export interface Reply {
  status: number;
  headers?: Record<string, string | number>;
  body?: unknown;
}

const refuse = (status: number, message: string, errors?: object[]): Reply => ({
  status,
  body: { message, errors },
});

const hostOf = (server: Server) => `127.0.0.1:${(server.address() as AddressInfo).port}`;

export class FakeGitHub {
  readonly repositories: Repository[] = [];
  readonly pulls: FakePull[] = [];
  /** Each as `METHOD /path`, with a GraphQL query's name in place of its path. */
  readonly requests: string[] = [];
  readonly faults: string[] = [];
  readonly changes = new Changes();
  points = 0;
  /** Answers every request in place of GitHub. `drop` closes the connection. */
  trouble?: Reply | 'drop';

  private readonly api = createServer((request, response) => {
    const answer = this.answer(request).catch((error) => {
      this.faults.push(`${request.method} ${request.url}: ${error.message}`);
      return refuse(500, error.message);
    });
    void answer.then((reply) => {
      this.changes.notify();
      if (reply === 'drop') return void response.destroy();
      response.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers });
      response.end(reply.body === undefined ? '' : JSON.stringify(reply.body));
    });
  });

  /** Logs come from another origin, which must never see the token. */
  private readonly storage = createServer(({ url, headers }, response) => {
    if (headers.authorization) this.faults.push('The token was sent to the log storage.');
    const check = this.pulls
      .flatMap((pull) => pull.checks)
      .find(({ databaseId }) => url === `/${databaseId}`);
    response.writeHead(200, { 'content-type': 'text/plain' }).end(check?.log);
  });

  static async start() {
    const fake = new FakeGitHub();
    await Promise.all(
      [fake.api, fake.storage].map((server) => once(server.listen(0, '127.0.0.1'), 'listening')),
    );
    return fake;
  }

  get host() {
    return hostOf(this.api);
  }

  repository(nameWithOwner: string, more: Partial<Repository> = {}) {
    const repository = { nameWithOwner, ...more };
    this.repositories.push(repository);
    return repository;
  }

  open(repository: Repository, branch: string, head = repository) {
    const pull = new FakePull(repository, this.pulls.length + 1, head, branch);
    this.pulls.push(pull);
    return pull;
  }

  close() {
    for (const server of [this.api, this.storage]) server.close().closeAllConnections();
    if (this.faults.length > 0) throw new Error(`The fake GitHub saw faults:\n${this.faults.join('\n')}`);
  }

  private async answer(request: IncomingMessage): Promise<Reply | 'drop'> {
    const { method, headers, url = '' } = request;
    const body = JSON.parse((await text(request)) || '{}');
    const isQuery = method === 'POST' && /^(\/api)?\/graphql$/.test(url);
    this.requests.push(isQuery ? `${url} ${/query (\w+)/.exec(body.query)?.[1]}` : `${method} ${url}`);
    if (this.trouble) return this.trouble;
    if (!headers['user-agent']) throw new Error('There is no User-Agent.');
    if (!new RegExp(`^(token|bearer) ${TOKEN}$`, 'i').test(headers.authorization ?? ''))
      return refuse(401, 'Bad credentials');

    if (isQuery) {
      const { cost, body: result } = await runQuery(body, this.repositories, this.pulls);
      this.points += cost;
      return { status: 200, body: result };
    }
    const [, name, path] = /^(?:\/api\/v3)?\/repos\/([^/]+\/[^/]+)(.*)$/.exec(url) ?? [];
    if (!path) throw new Error('The fake has no such route.');
    const repository = this.repositories.find(({ nameWithOwner }) => nameWithOwner === name);
    return repository ? this.rest(repository, `${method} ${path}`, body) : refuse(404, 'Not Found');
  }

  private rest(repository: Repository, route: string, body): Reply {
    const id = Number(/\d+/.exec(route));
    const pulls = this.pulls.filter((pull) => pull.repository === repository);
    switch (route.replace(/\d+/, 'N')) {
      case 'POST /pulls':
        return this.create(repository, body);
      case 'PUT /pulls/N/merge': {
        const pull = pulls.find(({ number }) => number === id);
        if (!pull) return refuse(404, 'Not Found');
        if (pull.state !== 'OPEN' || pull.mergeable === 'CONFLICTING')
          return refuse(405, 'Pull Request is not mergeable');
        if (body.sha && body.sha !== pull.headRefOid)
          return refuse(409, 'Head branch was modified. Review and try the merge again.');
        if (body.merge_method !== 'squash')
          return refuse(405, 'Merge commits are not allowed on this repository.');
        pull.squash();
        return { status: 200, body: { merged: true } };
      }
      case 'GET /actions/jobs/N/logs': {
        const job = pulls.flatMap((pull) => pull.checks).find(({ databaseId }) => databaseId === id);
        if (!job?.log) return refuse(job ? 410 : 404, job ? 'Gone' : 'Not Found');
        return {
          status: 302,
          headers: { location: `http://${hostOf(this.storage)}/${id}` },
        };
      }
      case 'POST /actions/runs/N/rerun-failed-jobs': {
        const pull = pulls.find(({ checks }) => checks.some(({ run }) => run === id));
        if (!pull) return refuse(404, 'Not Found');
        const jobs = [
          ...new Map(pull.checks.filter(({ run }) => run === id).map((job) => [job.name, job])).values(),
        ];
        if (jobs.some(({ conclusion }) => !conclusion))
          return refuse(403, 'This workflow is already running');
        for (const { name, conclusion } of jobs)
          if (conclusion === 'FAILURE') pull.check(name, { run: id, conclusion: null });
        return { status: 201 };
      }
      default:
        throw new Error('The fake has no such route.');
    }
  }

  private create(repository: Repository, fields): Reply {
    const { title, body = '', head, base, draft = false, ...unknown } = fields;
    if (!title || !head || !base || Object.keys(unknown).length > 0) throw new Error('The fields are wrong.');
    const [owner, branch] = head.split(':');
    const source = this.repositories.find(
      (each) => each.nameWithOwner.startsWith(`${owner}/`) && [each, each.parent].includes(repository),
    );
    if (!source?.folder || !git(source.folder, 'for-each-ref', `refs/heads/${branch}`)) {
      return refuse(422, 'Validation Failed', [{ resource: 'PullRequest', field: 'head', code: 'invalid' }]);
    }
    if (
      this.pulls.some(
        (pull) => pull.headRepository === source && pull.headRefName === branch && pull.state === 'OPEN',
      )
    ) {
      return refuse(422, 'Validation Failed', [
        { code: 'custom', message: `A pull request already exists for ${head}.` },
      ]);
    }
    const pull = Object.assign(this.open(repository, branch, source), {
      title,
      body,
      baseRefName: base,
      isDraft: draft,
    });
    return { status: 201, body: { number: pull.number, html_url: pull.url } };
  }
}
