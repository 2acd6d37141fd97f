import { stat } from 'node:fs/promises';
import type { Turn } from '@muster/protocol/conversation';
import type { Entry, TranscriptFormat } from './format.ts';
import { linesBackwards, linesFrom } from './lines.ts';

/** A message is written again only while its calls run, so few keys need to be remembered. */
const RECENT_KEYS = 100;

export interface Position {
  offset: number;
  /** The keys of the last turns before it. */
  recent: string[];
}

export const start = (): Position => ({ offset: 0, recent: [] });

export function turnsOf(entries: Entry[]): Turn[] {
  return entries.flatMap((entry) =>
    entry.kind === 'turn' ? { role: entry.role, text: entry.text, time: entry.time } : [],
  );
}

function isRepeat(entry: Entry, { recent }: Position): boolean {
  if (entry.kind !== 'turn' || entry.key === undefined) return false;
  if (recent.includes(entry.key)) return true;
  if (recent.push(entry.key) > RECENT_KEYS) recent.shift();
  return false;
}

/** One conversation's file. It is only ever read, and never held in memory. */
export class Transcript {
  constructor(
    readonly path: string,
    private readonly format: TranscriptFormat,
  ) {}

  /** The entries of each line after a position, which it moves along. */
  async *read(position: Position): AsyncGenerator<Entry[]> {
    for await (const { record, end } of linesFrom(this.path, position.offset)) {
      position.offset = end;
      const entries = this.format.read(record).filter((entry) => !isRepeat(entry, position));
      if (entries.length > 0) yield entries;
    }
  }

  /** Whether the file was replaced by a shorter one since that position was reached. */
  async lost({ offset }: Position): Promise<boolean> {
    const size = await stat(this.path).then(
      (found) => found.size,
      () => 0,
    );
    return size < offset;
  }

  /** The position just after the last line with an entry that passes a test, or else the start. */
  async after(test: (entry: Entry) => boolean): Promise<Position> {
    for await (const { record, end } of linesBackwards(this.path)) {
      const entries = this.format.read(record);
      if (!entries.toReversed().some(test)) continue;
      const position = { offset: end, recent: [] };
      for (const entry of entries) isRepeat(entry, position);
      return position;
    }
    return start();
  }

  /** A position with at least the last `count` turns after it. */
  beforeLast(count: number): Promise<Position> {
    const turns = new Set<string | Entry>();
    // It stops only at a prompt, which is never in a line that holds other turns or is written again.
    return this.after(
      (entry) => entry.kind === 'turn' && turns.add(entry.key ?? entry).size > count && entry.role === 'user',
    );
  }

  async firstPrompt(test: (text: string) => boolean = () => true): Promise<string | undefined> {
    for await (const entries of this.read(start())) {
      const prompt = turnsOf(entries).find(({ role, text }) => role === 'user' && test(text));
      if (prompt) return prompt.text;
    }
    return undefined;
  }
}
