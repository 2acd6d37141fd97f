/** Whose hooks these are. A nested run of the agent inherits the session's variables, and posts here too. */
import type { HookReading } from './read-reports.ts';
import { REACTION_MS, type Senses } from './senses.ts';

export interface Conversation {
  id: string;
  transcript: string | null;
  /** The agent has left it, so the next conversation to speak takes its place. */
  left?: boolean;
}

/** Gives `foreign` for a hook that is none of this session's business. */
export function followConversation(
  current: Conversation | null,
  { conversation: id, transcript, rule }: HookReading,
  { submit = -Infinity, hook = -Infinity }: Senses['last'],
  now: number,
): Conversation | null | 'foreign' {
  if (id === undefined) return current;
  const left = rule?.conversation === 'leave';
  if (id === current?.id) {
    // Hooks can overtake each other, so only the start of a turn shows that the agent is back.
    const back = rule?.state === 'working';
    return { id, transcript: transcript ?? current.transcript, left: left || (current.left && !back) };
  }
  // A nested run starts from a tool, by which time the agent's own conversation has spoken in this turn.
  const prompted = rule?.conversation === 'prompt' && submit > hook && now - submit < REACTION_MS;
  const moved = !current || current.left || rule?.conversation === 'switch' || prompted;
  return moved && !left ? { id, transcript: transcript ?? null } : 'foreign';
}
