import type { Bus } from '@muster/bus/client';
import type { Output } from '@muster/protocol/catalog';
import type { Cursor, Turn } from '@muster/protocol/conversation';
import { printableLines } from '@muster/protocol/text';
import { flushOutput, print, printJson, toJson } from './output/print.ts';
import { style } from './output/style.ts';
import { insist, roundUntil } from './sending.ts';

const TONES = { user: 'cyan', assistant: 'green', tool: 'dim' } as const;

interface Reading {
  session: string;
  last: number | undefined;
  follow: boolean;
}

export async function* pagesOf(
  bus: Bus,
  { session, last, follow }: Reading,
): AsyncGenerator<Output<'sessions.transcript'>> {
  for (let after: Cursor | null = null, waitMs = 0; ; waitMs = follow ? roundUntil(Infinity) : 0) {
    const page: Output<'sessions.transcript'> = await insist(bus, 'sessions.transcript', {
      session,
      after,
      last,
      waitMs,
    });
    yield page;
    if (!page.more && !(follow && page.running)) return;
    [session, after, last] = [page.id, page.cursor, undefined];
  }
}

/** Later lines are indented, so that no text can pass for the start of another turn. */
function lineOf({ role, text }: Turn): string {
  return `${style[TONES[role]](`${role}:`)} ${printableLines(text).replace(/\n(?=.)/g, '\n  ')}`;
}

/** Prints a page at a time. Only the JSON of a whole conversation is gathered first. */
export async function printTranscript(bus: Bus, reading: Reading, asJson: boolean): Promise<void> {
  const whole = { id: '', source: 'transcript', turns: [] as Turn[] };
  for await (const { id, turns } of pagesOf(bus, reading)) {
    whole.id = id;
    if (asJson && !reading.follow) whole.turns.push(...turns);
    else print(turns.map((turn) => (asJson ? toJson(turn) : lineOf(turn))));
    await flushOutput();
  }
  if (asJson && !reading.follow) printJson(whole);
}
