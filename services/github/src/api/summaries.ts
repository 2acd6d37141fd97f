/** The cheap question, asked for many branches at once: which pull request, and has anything about it changed? */
import { type Client, GitHubError } from './client.ts';

/** Repositories are `owner/name`. */
export interface Branch {
  name: string;
  /** Where the branch is pushed. */
  head: string;
  /** Where its pull request may be, likeliest first. */
  bases: string[];
}

export interface Summary {
  id: string;
  repository: { nameWithOwner: string };
  number: number;
  url: string;
  title: string;
  state: 'OPEN' | 'MERGED' | 'CLOSED';
  isDraft: boolean;
  updatedAt: string;
  headRefOid: string;
  baseRefName: string;
  headRepository: { nameWithOwner: string } | null;
  mergeable: 'MERGEABLE' | 'CONFLICTING' | 'UNKNOWN';
  reviewDecision: 'APPROVED' | 'CHANGES_REQUESTED' | 'REVIEW_REQUIRED' | null;
  /** Only compared with the last one. */
  statusCheckRollup: unknown;
}

interface Found {
  pullRequests: { totalCount: number; nodes: (Summary | null)[] };
}

/** A branch's pull request, null if it has none, or why that is not known. */
export type Lookup = Summary | null | GitHubError;

/** Each one more costs a point for every hundred branches. Nearly every branch has fewer. */
const FEW = 3;
const MANY = 100;

const FRAGMENT = `fragment Summary on PullRequest {
  id repository { nameWithOwner } number url title state isDraft updatedAt headRefOid baseRefName
  headRepository { nameWithOwner } mergeable reviewDecision
  statusCheckRollup { state contexts(first: 1) {
    totalCount checkRunCountsByState { state count } statusContextCountsByState { state count }
  } }
}`;

export function ownerAndName(repository: string): { owner: string; name: string } {
  const [owner = '', name = ''] = repository.split('/');
  return { owner, name };
}

async function ask(
  client: Client,
  pairs: [base: string, branch: string][],
  first: number,
): Promise<(Found | string)[]> {
  const variables = pairs.flatMap(([base, branch], index) => {
    const { owner, name } = ownerAndName(base);
    return Object.entries({ [`o${index}`]: owner, [`n${index}`]: name, [`b${index}`]: branch });
  });
  const fields = pairs.map(
    (_, index) => `r${index}: repository(owner: $o${index}, name: $n${index}) {
      pullRequests(headRefName: $b${index}, first: ${first}, orderBy: { field: CREATED_AT, direction: DESC }) {
        totalCount nodes { ...Summary }
      }
    }`,
  );
  const declared = variables.map(([name]) => `$${name}: String!`).join(', ');
  const query = `query Poll(${declared}) { rateLimit { cost } ${fields.join('\n')} } ${FRAGMENT}`;
  const { data, errors } = await client.graphql<Record<string, Found | null>>(
    query,
    Object.fromEntries(variables),
  );

  return pairs.map((_, index) => {
    const found = data[`r${index}`];
    // A token that may not read checks still gives the rest of a pull request.
    if (found && !found.pullRequests.nodes.includes(null)) return found;
    return errors.find(({ path }) => path?.[0] === `r${index}`)?.message ?? 'No reason was given.';
  });
}

/** Anyone's fork can have a branch of the same name, so the head must be ours. An open one wins, then the newest. */
function choose({ head }: Branch, found: Found[]): Summary | null {
  const all = found.flatMap(({ pullRequests }) => pullRequests.nodes);
  const ours = all.filter((pull) => pull?.headRepository?.nameWithOwner.toLowerCase() === head.toLowerCase());
  return ours.find((pull) => pull?.state === 'OPEN') ?? ours[0] ?? null;
}

export async function lookUp(client: Client, branches: Branch[], first = FEW): Promise<Lookup[]> {
  const pairs = branches.flatMap(({ name, bases }) => bases.map((base): [string, string] => [base, name]));
  const answers = await ask(client, pairs, first);

  const lookups: Lookup[] = [];
  for (const branch of branches) {
    const own = answers.splice(0, branch.bases.length);
    const found = own.filter((answer) => typeof answer === 'object');
    const failure = own.find((answer) => typeof answer === 'string');
    const pull = choose(branch, found);
    const more = first === FEW && found.some(({ pullRequests }) => pullRequests.totalCount > FEW);
    if (pull?.state === 'OPEN') lookups.push(pull);
    else if (failure) lookups.push(new GitHubError('rejected', `${client.host} said: ${failure}`));
    else lookups.push(...(more ? await lookUp(client, [branch], MANY) : [pull]));
  }
  return lookups;
}

export interface RepositoryInfo {
  /** As it is called now, which after a rename is not what the remote says. */
  nameWithOwner: string;
  parent: { nameWithOwner: string } | null;
}

export async function describeRepository(client: Client, repository: string): Promise<RepositoryInfo> {
  const query = `query Repository($owner: String!, $name: String!) {
    repository(owner: $owner, name: $name) { nameWithOwner parent { nameWithOwner } }
  }`;
  const { data } = await client.graphql<{ repository: RepositoryInfo | null }>(
    query,
    ownerAndName(repository),
  );
  if (data.repository) return data.repository;
  throw new GitHubError(
    'rejected',
    `${client.host} has no ${repository} that this token can read. Check the remote.`,
  );
}
