/** What each agent's transcript is turned into, and the little that their readers share. */
import { readdir } from 'node:fs/promises';
import type { Turn } from '@muster/protocol/conversation';
import { isErrno } from '@muster/protocol/errors';
import { shorten } from '@muster/protocol/text';
import type { Tokens, Usage } from '@muster/protocol/usage';
import * as z from 'zod';
import type { Variables } from '../installed.ts';

/** A call can hold a whole file. This much says what it was. */
const MAX_CALL_LENGTH = 2000;
const TELLING_ARGUMENTS = ['command', 'cmd', 'file_path', 'filePath', 'pattern', 'url', 'query', 'path'];

/** Entries of one kind with one `key` are the same thing, written again. */
export type Entry =
  | ({ kind: 'turn'; key?: string } & Turn)
  /** Words that end the turn, unless more work follows. Those with one `key` are parts of one reply. */
  | { kind: 'reply'; key?: string; text: string; time: string }
  /** The turn was interrupted, or ended in an error. */
  | { kind: 'failure'; time: string }
  /** The agent goes on with no new prompt. */
  | { kind: 'more'; time: string }
  /** What is given replaces what was known, and `request` adds to the tokens. */
  | { kind: 'usage'; key?: string; request?: Tokens; known: Partial<Usage> };

export interface Conversation {
  id: string;
  transcript: string | null;
}

export interface TranscriptFormat {
  /** Where an agent with these variables keeps its conversations. */
  folder(env: Variables): string;
  /** Every file that holds this conversation. */
  locate(folder: string, id: string): Promise<string[]>;
  /** What one line says. A record that is not known says nothing. */
  read(record: unknown): Entry[];
  /** For an agent with no hooks: which conversations have the last prompt of the process that began in this one. */
  trace?(launched: Conversation): Promise<Conversation[]>;
}

/** A count that may be missing. */
export const Count = z.number().catch(0);
export const Stamp = z.iso.datetime({ offset: true }).transform((time) => new Date(time).toISOString());
export const EpochSeconds = z
  .number()
  .min(0)
  .max(1e11)
  .transform((seconds) => new Date(seconds * 1000).toISOString());

/** A message as plain text or as parts, of which only the text is kept. */
export const Content = z.union([
  z.string(),
  z
    .array(z.object({ text: z.string().optional(), thought: z.boolean().optional() }))
    .transform((parts) => parts.flatMap(({ text, thought }) => (text && !thought ? text : [])).join('\n')),
]);

export function said(role: Turn['role'], text: string, time: string, key?: string): Entry[] {
  return text.trim() ? [{ kind: 'turn', role, text: text.trim(), time, key }] : [];
}

/** The argument that says most about a call. */
export function callText(input: unknown): string {
  const fields = Object(input) as Record<string, unknown>;
  const telling = [input, ...TELLING_ARGUMENTS.map((name) => fields[name])];
  const text = telling.find((value) => typeof value === 'string') ?? JSON.stringify(input ?? {});
  return shorten(text, MAX_CALL_LENGTH);
}

export function called(tool: string, input: unknown, time: string, key?: string): Entry[] {
  return said('tool', `${tool}: ${callText(input)}`, time, key);
}

export function namesBelow(folder: string, recursive = false): Promise<string[]> {
  return readdir(folder, { recursive }).catch((error: unknown) => {
    if (isErrno(error, 'ENOENT', 'ENOTDIR')) return [];
    throw error;
  });
}
