/** The dearer questions, asked only of pull requests that have changed. */
import { type Client, GitHubError } from './client.ts';

export interface CheckRun {
  __typename: 'CheckRun';
  databaseId: number;
  name: string;
  conclusion: string | null;
  detailsUrl: string | null;
  checkSuite: {
    status: string;
    app: { slug: string } | null;
    repository: { nameWithOwner: string };
    workflowRun: { databaseId: number; event: string; workflow: { name: string } } | null;
  };
}

export interface StatusContext {
  __typename: 'StatusContext';
  context: string;
  state: string;
  createdAt: string;
  targetUrl: string | null;
}

export interface Review {
  id: string;
  state: string;
  author: { login: string } | null;
}

export interface Detail {
  body: string;
  headRefOid: string;
  contexts: (CheckRun | StatusContext)[];
  reviews: Review[];
  threads: number;
}

export interface Thread {
  path: string;
  line: number | null;
  isResolved: boolean;
  comments: { nodes: { body: string; author: { login: string } | null }[] };
}

interface Page<T> {
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
  nodes: (T | null)[];
}

interface Node {
  id: string;
  state: string;
  body: string;
  headRefOid: string;
  latestReviews: { nodes: Review[] } | null;
  reviewThreads: Page<Thread>;
  statusCheckRollup: { contexts: Page<CheckRun | StatusContext> } | null;
}

/** Twenty cost one point. */
export const DETAILS_PER_QUERY = 20;
/** Two thousand checks or threads. What is past that is left out. */
const MAX_PAGES = 20;

const PAGE = 'pageInfo { hasNextPage endCursor }';
const CONTEXTS = `statusCheckRollup { contexts(first: 100, after: $after) { ${PAGE} nodes {
  __typename
  ... on CheckRun { databaseId name conclusion detailsUrl checkSuite {
    status app { slug } repository { nameWithOwner } workflowRun { databaseId event workflow { name } }
  } }
  ... on StatusContext { context state createdAt targetUrl }
} } }`;
const THREAD_STATES = `reviewThreads(first: 100, after: $after) { ${PAGE} nodes { isResolved } }`;
const THREADS = `reviewThreads(first: 100, after: $after) { ${PAGE} nodes {
  path line isResolved comments(first: 50) { nodes { body author { login } } }
} }`;

async function ask(
  client: Client,
  ids: string[],
  fields: string,
  after: string | null,
): Promise<(Node | GitHubError)[]> {
  const query = `query Detail($ids: [ID!]!, $after: String) {
    rateLimit { cost } nodes(ids: $ids) { ... on PullRequest { id state ${fields} } }
  }`;
  const { data, errors } = await client.graphql<{ nodes: (Node | null)[] }>(query, { ids, after });
  return data.nodes.map((node, index) => {
    // With some checks unreadable, the others would pass for all of them. Once it is over, none of them matter.
    const ended = node && node.state !== 'OPEN';
    const error = errors.find(
      ({ path }) => path?.[1] === index && !(ended && path[2] === 'statusCheckRollup'),
    );
    if (node && !error) return node;
    const hint =
      error?.type === 'FORBIDDEN' ? '. Use a token that may read checks, as `gh auth login` gives.' : '';
    return new GitHubError('rejected', `${client.host} said: ${error?.message ?? 'not found'}${hint}`);
  });
}

async function askOne(client: Client, id: string, fields: string, after: string | null): Promise<Node> {
  const [node] = await ask(client, [id], fields, after);
  if (!node || node instanceof GitHubError) throw node;
  return node;
}

async function allPages<T>(
  client: Client,
  node: Node,
  fields: string,
  pick: (node: Node) => Page<T> | undefined,
): Promise<T[]> {
  const pages = [pick(node)];
  for (let last = pages[0]; last?.pageInfo.hasNextPage && pages.length < MAX_PAGES; pages.push(last)) {
    last = pick(await askOne(client, node.id, fields, last.pageInfo.endCursor));
  }
  return pages.flatMap((page) => page?.nodes ?? []).filter((item) => item !== null);
}

export async function fetchDetails(client: Client, ids: string[]): Promise<(Detail | GitHubError)[]> {
  const fields = `body headRefOid latestReviews(first: 50) { nodes { id state author { login } } } ${THREAD_STATES} ${CONTEXTS}`;
  const complete = async (node: Node): Promise<Detail> => {
    const threads = await allPages(client, node, THREAD_STATES, ({ reviewThreads }) => reviewThreads);
    return {
      body: node.body,
      headRefOid: node.headRefOid,
      contexts: await allPages(
        client,
        node,
        CONTEXTS,
        ({ statusCheckRollup }) => statusCheckRollup?.contexts,
      ),
      reviews: node.latestReviews?.nodes ?? [],
      threads: threads.filter(({ isResolved }) => !isResolved).length,
    };
  };
  const nodes = await ask(client, ids, fields, null);
  return Promise.all(nodes.map(async (node) => (node instanceof GitHubError ? node : complete(node))));
}

export async function fetchOpenThreads(client: Client, id: string): Promise<Thread[]> {
  const first = await askOne(client, id, THREADS, null);
  const threads = await allPages(client, first, THREADS, ({ reviewThreads }) => reviewThreads);
  return threads.filter(({ isResolved }) => !isResolved);
}
