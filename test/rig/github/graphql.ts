/** Runs queries against GitHub's published schema, and counts their cost as its documentation does. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  buildSchema,
  type DocumentNode,
  execute,
  type FragmentDefinitionNode,
  type GraphQLSchema,
  GraphQLInt,
  Kind,
  parse,
  validate,
} from 'graphql';
import { REPOSITORY } from '../paths.ts';
import { connection, type FakePull, type Repository } from './world.ts';

// GitHub declares its ids as Int, and sends far larger numbers than the standard allows.
GraphQLInt.serialize = Number;

let schema: GraphQLSchema | undefined;

const typeOf = (error) => error?.type;

/** Each connection is fetched once for every item that those around it may have. */
function fetchesIn(selections, fragments, times: number, variables): number {
  const each = (selections?.selections ?? []).map((node) => {
    if (node.kind === Kind.FRAGMENT_SPREAD)
      return fetchesIn(fragments[node.name.value], fragments, times, variables);
    const argument = (name: string) =>
      node.arguments?.find((candidate) => candidate.name.value === name)?.value;
    const size = argument('first')
      ? Number(argument('first').value)
      : argument('ids')
        ? variables.ids.length
        : 1;
    return (argument('first') ? times : 0) + fetchesIn(node.selectionSet, fragments, times * size, variables);
  });
  return each.reduce((sum, count) => sum + count, 0);
}

/** Validating a batch takes far longer than running it, and polls repeat. */
const documents = new Map<string, DocumentNode>();

export async function runQuery({ query, variables }, repositories: Repository[], pulls: FakePull[]) {
  const idl = join(REPOSITORY, 'node_modules/@octokit/graphql-schema/schema.graphql');
  schema ??= buildSchema(readFileSync(idl, 'utf8'), { assumeValid: true });
  const document = documents.get(query) ?? parse(query);
  const [invalid] = documents.has(query) ? [] : validate(schema, document);
  if (invalid) throw invalid;
  documents.set(query, document);

  const [operation, ...rest] = document.definitions as FragmentDefinitionNode[];
  const fragments = Object.fromEntries(rest.map(({ name, selectionSet }) => [name.value, selectionSet]));
  const cost = Math.max(1, Math.round(fetchesIn(operation?.selectionSet, fragments, 1, variables) / 100));

  const rootValue = {
    rateLimit: { cost },
    viewer: { login: 'someone' },
    nodes: ({ ids }) => ids.map((id) => pulls.find((pull) => pull.id === id)),
    repository({ owner, name }) {
      const found = repositories.find(
        ({ nameWithOwner }) => nameWithOwner.toLowerCase() === `${owner}/${name}`.toLowerCase(),
      );
      const missing = `Could not resolve to a Repository with the name '${owner}/${name}'.`;
      if (!found) throw Object.assign(new Error(missing), { type: 'NOT_FOUND' });
      const pullRequests = ({ headRefName, ...page }) =>
        connection(
          pulls.filter((pull) => pull.repository === found && pull.headRefName === headRefName).reverse(),
          page,
        );
      return { ...found, pullRequests };
    },
  };
  const { data, errors } = await execute({ schema, document, rootValue, variableValues: variables });
  // An error with no type is not one that GitHub would give: the query or the fake is wrong.
  const unplanned = errors?.find(({ originalError }) => !typeOf(originalError));
  if (unplanned) throw unplanned;
  const listed = errors?.map(({ message, path, originalError }) => ({
    type: typeOf(originalError),
    path,
    message,
  }));
  return { cost, body: { data, errors: listed } };
}
