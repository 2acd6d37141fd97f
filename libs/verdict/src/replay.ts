import type { StatusRules } from '@muster/agents/status-rules';
import type { Verdict } from '@muster/protocol/status';
import { Size } from '@muster/protocol/terminal';
import { VirtualClock } from '@muster/screen/clock';
import { FrameFeed } from '@muster/screen/frame-feed';
import { Screen } from '@muster/screen/screen';
import { type Cast, parseJson } from './cast.ts';
import { advance, begin, type Knowledge, type Signal, verdictOf } from './engine.ts';

/** How long the clock runs on after the last event of a recording that gives no duration. */
const RUN_ON_SECONDS = 3;

export interface Change extends Verdict {
  /** Seconds into the recording. */
  t: number;
}

/**
 * Plays a recording through the emulator, the throttle and the engine of a live session, on a virtual clock.
 * Gives each change of state, with the fullest detail that it came to have. `observe` sees what is known after every signal.
 */
export function replay(
  rules: StatusRules,
  { header, events }: Cast,
  observe?: (known: Knowledge, t: number) => void,
): Change[] {
  const clock = new VirtualClock();
  const epoch = (header.timestamp ?? 0) * 1000;
  const changes: Change[] = [];
  let known = begin(epoch);
  let cancel: (() => void) | undefined;

  const signal = (next: Signal, now = epoch + clock.now()): void => {
    const before = known.current;
    known = advance(rules, known, next, now);
    const { current, wakeAt } = known;
    const t = Math.round(clock.now()) / 1000;
    const latest = changes.at(-1);
    if (current.state !== before.state || current.since !== before.since)
      changes.push({ t, ...verdictOf(known) });
    else if (latest && (current.detail?.dialog || current.state === 'error')) latest.detail = current.detail;
    observe?.(known, t);
    cancel?.();
    if (wakeAt !== undefined) cancel = clock.at(wakeAt - epoch, () => signal({ type: 'time' }, wakeAt));
  };

  const screen = new Screen({ cols: header.width, rows: header.height, scrollback: 0 });
  const feed = new FrameFeed(screen, (frame) => signal({ type: 'frame', frame }), clock);
  signal({ type: 'time' });
  for (const [seconds, kind, text] of events) {
    clock.runTo(seconds * 1000);
    if (kind === 'o') screen.write(Buffer.from(text));
    if (kind === 'r') screen.resize(sizeOf(text) ?? screen.size);
    if (kind === 'o' || kind === 'r') feed.changed();
    if (kind === 'i') feed.typed(text);
    if (kind === 'h') signal({ type: 'hook', payload: parseJson(text) });
    if (kind === 'x') {
      feed.flush();
      signal({ type: 'exit' });
    }
  }
  clock.runTo((header.duration ?? (events.at(-1)?.[0] ?? 0) + RUN_ON_SECONDS) * 1000);
  screen.dispose();
  return changes;
}

function sizeOf(text: string): Size | undefined {
  const [cols, rows] = text.split('x').map(Number);
  return Size.safeParse({ cols, rows }).data;
}
