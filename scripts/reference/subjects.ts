import { events, operations, views } from '@muster/protocol/catalog';
import type { Message } from '@muster/protocol/define';
import { operationPath } from '@muster/protocol/subjects';
import * as z from 'zod';
import { code } from './markdown.ts';

type Schema = z.core.JSONSchema.JSONSchema;

const INTRO = `Everything that is said on the bus. [The architecture](architecture.md#the-bus) has the grammar, the roles and
how to connect. Messages are JSON, change only by addition, and may hold fields that a reader should ignore. A \`?\`
marks a field that may be left out; \`libs/protocol\` has each field's limits and meaning.`;

const OPERATIONS = `Requests to \`muster.<machine>.cmd.<operation>\`. The reply is \`{ "result": … }\` or
\`{ "error": { "code", "message" } }\`. A body over 512 KB travels in parts, each with a header such as
\`Muster-Part: 2/3\`, up to 32 MB in all.`;

const EVENTS = 'Published on `muster.<machine>.evt.<type>`. Each also has `type`, `time` and `machine`.';
const VIEWS =
  'JetStream KV buckets, keyed by id. The key `_complete` says that the owner has published all its records.';

function shape(schema: Schema): string {
  const choices = schema.oneOf ?? schema.anyOf;
  if (choices) return choices.map(shape).filter(Boolean).join(' or ');
  if (schema.type === 'array')
    return typeof schema.items === 'object' ? `[${shape(schema.items as Schema)}]` : '';
  if (!schema.properties) return '';
  const fields = Object.entries(schema.properties).map(([name, field]) => {
    const fixed = (field as Schema).const;
    return `${name}${schema.required?.includes(name) ? '' : '?'}${fixed ? `: "${fixed}"` : ''}`;
  });
  return `{${fields.join(', ')}}`;
}

/** A schema that is also a view's record goes by that name, so that its fields stand once. */
function fieldsOf(schema: z.ZodType, io: 'input' | 'output'): string {
  const element = schema instanceof z.ZodArray ? schema.element : schema;
  const [view] = Object.entries(views).find(([, { schema: record }]) => record === element) ?? [];
  if (view) return `${element === schema ? 'a record' : 'records'} of ${code(view)}`;
  return code(shape(z.toJSONSchema(schema, { io, unrepresentable: 'any' })) || 'a value');
}

function list<T>(entries: Record<string, T>, item: (name: string, entry: T) => string): string {
  const sorted = Object.entries(entries).sort(([a], [b]) => a.localeCompare(b, 'en'));
  return sorted.map(([name, entry]) => `- ${item(name, entry)}`).join('\n');
}

export function subjectsPage(): string[] {
  const message = (name: string, { summary, schema }: Message): string =>
    `**${name}**: ${summary}. ${code(shape(z.toJSONSchema(schema, { unrepresentable: 'any' })))}`;
  const calls = list(operations, (name, { summary, input, output }) => {
    const path = operationPath(name, '\\<id\\>');
    return `**${path}**: ${summary}. ${fieldsOf(input, 'input')} → ${fieldsOf(output, 'output')}`;
  });
  const parts = [
    ['## Operations', OPERATIONS, calls],
    ['## Events', EVENTS, list<Message>(events, message)],
    ['## Views', VIEWS, list<Message>(views, message)],
  ];
  return ['# Subjects', INTRO, ...parts.flat()];
}
