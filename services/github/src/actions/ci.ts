import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import type { ReadableStream } from 'node:stream/web';
import { MusterError } from '@muster/protocol/errors';
import type { Check, FailureLog, Pull } from '@muster/protocol/github';
import { type Client, GitHubError } from '../api/client.ts';
import { ownerAndName } from '../api/summaries.ts';
import { failuresOf } from '../pull.ts';
import { failingPart } from './failing-part.ts';

/** A matrix can fail fifty jobs in the same way. The others are named, without their logs. */
const MAX_LOGS = 5;

export function repositoryOf({ repository }: Pick<Pull, 'repository'>): { owner: string; repo: string } {
  const { owner, name } = ownerAndName(repository);
  return { owner, repo: name };
}

function requireFailures(pull: Pull): Check[] {
  const failures = failuresOf(pull);
  if (failures.length > 0) return failures;
  throw new MusterError(
    'refused',
    `No check of #${pull.number} has failed. \`muster ci status\` shows them.`,
  );
}

/** A job of GitHub Actions has the id of its check. */
async function logOf(client: Client, pull: Pull, { id }: Check): Promise<string[]> {
  const parameters = { ...repositoryOf(pull), job_id: id, request: { parseSuccessResponseBody: false } };
  try {
    const body = await client.rest<ReadableStream>(
      'GET /repos/{owner}/{repo}/actions/jobs/{job_id}/logs',
      parameters,
    );
    return await failingPart(createInterface({ input: Readable.fromWeb(body), crlfDelay: Infinity }));
  } catch (error) {
    if (error instanceof GitHubError && error.kind === 'rejected') return [`[No log. ${error.message}]`];
    throw error;
  }
}

export function failureLogs(client: Client, pull: Pull): Promise<FailureLog[]> {
  const failures = requireFailures(pull);
  const fetched = failures.filter(({ run }) => run !== null).slice(0, MAX_LOGS);
  return Promise.all(
    failures.map(async (check) => {
      const lines = fetched.includes(check) ? await logOf(client, pull, check) : [];
      return { check: check.name, url: check.url, lines };
    }),
  );
}

/** Gives the names of the checks that run again. */
export async function rerunFailures(client: Client, pull: Pull): Promise<string[]> {
  const own = requireFailures(pull).filter(({ run }) => run !== null);
  const ready = own.filter(({ settled }) => settled);
  if (own.length === 0) {
    throw new MusterError(
      'refused',
      `What failed is no GitHub Actions run of ${pull.repository}. Run it again where it ran.`,
    );
  }
  if (ready.length === 0)
    throw new MusterError('refused', 'Other jobs of that run are still going. Try again when they end.');
  for (const run of new Set(ready.map((check) => check.run))) {
    await client.rest('POST /repos/{owner}/{repo}/actions/runs/{run_id}/rerun-failed-jobs', {
      ...repositoryOf(pull),
      run_id: run,
    });
  }
  return ready.map(({ name }) => name);
}
