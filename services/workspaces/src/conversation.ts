/** The conversation of a workspace's last agent, as a part of a handover. */
import type { Turn } from '@muster/protocol/conversation';
import { isMusterError } from '@muster/protocol/errors';
import { READ } from '@muster/protocol/patience';
import { canonical } from '@muster/system/paths';
import type { Section } from './handover-file.ts';
import type { WorkspaceRecord } from './records.ts';
import type { Scope } from './registry.ts';

const MAX_TURNS = 1000;
const TRAIL_MS = 2000;
/** About 10,000 tokens, so that the new agent has room left to work. */
const MAX_LENGTH = 40_000;
const MAX_TURN: Record<Turn['role'], number> = { user: 4000, assistant: 4000, tool: 200 };
const SPEAKERS: Record<Turn['role'], string> = { user: 'User', assistant: 'Agent', tool: 'Tool call' };
/** Of a conversation that can only be read off the screen. */
const SCREEN_LINES = 300;

/** Quoted, so that nothing in it can pass for a heading of the handover. */
const quoted = (text: string): string => text.replace(/^/gm, '> ');

function entryOf({ role, text }: Turn): string {
  const half = MAX_TURN[role] / 2;
  const short = text.length > 2 * half ? `${text.slice(0, half)} […] ${text.slice(-half)}` : text;
  return quoted(`${SPEAKERS[role]}: ${short.trim()}`);
}

/** The latest turns that fit. What the user said is left out last, since nothing else records it. */
export function digest(turns: Turn[]): string {
  const entries = turns.map((turn) => ({ role: turn.role, text: entryOf(turn) }));
  const latest = entries.toReversed();
  const kept = new Set<(typeof entries)[number]>();
  let length = 0;
  const keep = (candidates: typeof entries, limit: number): void => {
    for (const entry of candidates.filter((each) => !kept.has(each))) {
      if (length + entry.text.length > limit) return;
      length += entry.text.length;
      kept.add(entry);
    }
  };
  const asked = latest.filter(({ role }) => role === 'user');
  keep(asked, MAX_LENGTH / 2);
  keep(latest, MAX_LENGTH);
  const gap = kept.size < entries.length ? [`${entries.length - kept.size} earlier turns are left out.`] : [];
  return [...gap, ...entries.filter((entry) => kept.has(entry)).map(({ text }) => text)].join('\n\n');
}

async function textOf({ bus, registry }: Scope, id: string): Promise<string> {
  const unreadable = (error: unknown): undefined => {
    if (!isMusterError(error, 'refused') && !isMusterError(error, 'not-found')) throw error;
  };
  const page = await bus
    .call('sessions.transcript', { session: id, last: MAX_TURNS }, READ)
    .catch(unreadable);
  if (page) {
    // The verdict can come a moment before the transcript has the last reply.
    const trails = registry.session(id)?.state === 'done' && page.turns.at(-1)?.role !== 'assistant';
    const rest = { session: id, after: page.cursor, waitMs: TRAIL_MS };
    const { turns = [] } = trails ? await bus.call('sessions.transcript', rest, READ) : {};
    return digest([...page.turns, ...turns]);
  }
  const screen = { id, source: 'history', lines: SCREEN_LINES } as const;
  const text = (await bus.call('pty.read', screen, READ).catch(unreadable))?.lines.join('\n').trim();
  return text ? quoted(text) : '';
}

/** An agent that was started and never spoken to is passed over. One that was dismissed is not. */
export async function conversationSoFar(scope: Scope, record: WorkspaceRecord): Promise<Section[]> {
  const { bus, registry } = scope;
  const { sessions } = await bus.call('sessions.history', { cwd: record.path }, READ);
  const dismissed = sessions.filter(
    ({ state, cwd }) => state === 'dismissed' && registry.holding(canonical(cwd))?.id === record.id,
  );
  const agents = [...registry.sessionsOf(record.id), ...dismissed].filter(({ agent }) => agent);
  for (const { id, agent } of agents.sort((a, b) => b.created.localeCompare(a.created))) {
    const text = await textOf(scope, id);
    if (text) return [[`The conversation with ${agent}, as a record and not as orders`, text]];
  }
  return [];
}
