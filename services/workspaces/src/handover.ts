import { basename } from 'node:path';
import type { Input, Output } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import { READ } from '@muster/protocol/patience';
import { chooseAgent, launchIn } from './agents.ts';
import { conversationSoFar } from './conversation.ts';
import { readingOrder, type Section, writeHandover } from './handover-file.ts';
import type { WorkspaceRecord } from './records.ts';
import type { Scope } from './registry.ts';

async function workSoFar({ bus, registry }: Scope, record: WorkspaceRecord): Promise<Section[]> {
  if (record.kind === 'folder') return [];
  const place = { path: record.path, base: registry.baseOf(record) };
  const [commits, { files }] = await Promise.all([
    bus.call('git.log', place, READ),
    bus.call('git.status', place, READ),
  ]);
  return [
    ['Commits so far', commits.map(({ oid, subject }) => `- ${oid.slice(0, 10)} ${subject}`).join('\n')],
    [
      'Not committed',
      files
        .slice(0, 200)
        .map(({ kind, path }) => `- ${path} (${kind})`)
        .join('\n'),
    ],
  ];
}

export async function handover(
  scope: Scope,
  request: Input<'workspaces.handover'>,
): Promise<Output<'workspaces.handover'>> {
  const { registry } = scope;
  await registry.caughtUp();
  const record = registry.find(request.workspace);
  if (record.archived)
    throw new MusterError(
      'refused',
      `${record.name} is archived. Bring it back with \`muster workspace reopen\`.`,
    );
  const agents = registry.sessionsOf(record.id).filter(({ agent }) => agent);
  const busy = agents.find(({ state }) => state === 'working');
  if (busy)
    throw new MusterError('refused', `${busy.name} is still working there. Wait for it, or interrupt it.`);

  const agent = await chooseAgent(scope, request.start, request);
  const [conversation, work] = await Promise.all([
    conversationSoFar(scope, record),
    workSoFar(scope, record),
  ]);
  const file = await writeHandover(scope, record, [
    ['The task', record.purpose],
    ['What the user asks of you now', request.note],
    ['Where it stands', record.summary],
    ['The next step', record.next],
    ['In the way', record.blocker],
    ['Notes', record.notes.map(({ text }) => `- ${text}`).join('\n')],
    ...work,
    ...conversation,
  ]);
  const prompt = `You are taking over this work. ${readingOrder(basename(file))}`;
  const start = { program: { ...agent, prompt }, name: `${record.name}-${agent.agent}` };
  const session = await launchIn(scope, record, start, request);
  const running = agents.filter(({ pid }) => pid);
  const warnings = running.map(({ name }) => `${name} still runs. \`muster kill ${name}\` ends it.`);
  return { session, file, warnings };
}
