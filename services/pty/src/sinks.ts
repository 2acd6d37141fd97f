import type { Context } from '@muster/bus/context';
import type { Size } from '@muster/protocol/terminal';
import { Screen } from '@muster/screen/screen';
import { rowsOf } from '@muster/screen/text';
import { readJournal } from './journal/format.ts';
import { Journal } from './journal/journal.ts';
import { restore } from './journal/replay.ts';
import { placesOf } from './places.ts';
import type { Master } from './program/master.ts';
import { keepAside } from './record.ts';

/** Where a terminal's output goes. */
export interface Sinks {
  screen: Screen;
  journal: Journal;
}

/** For a terminal whose journal no longer says what size it had. */
const FALLBACK_SIZE = { cols: 120, rows: 40 };

function journalFor({ home, log }: Context, id: string, screen: Screen): Journal {
  return new Journal(placesOf(home, id).journal, screen, (error) =>
    log.warn('Output is not being stored', { terminal: id, error }),
  );
}

export function freshSinks(context: Context, id: string, master: Master, size: Size): Sinks {
  const screen = new Screen({ ...size, reply: (answer) => master.write(Buffer.from(answer)) });
  const journal = journalFor(context, id, screen);
  // A resumed session has the history of its earlier programs.
  const { files } = readJournal(placesOf(context.home, id).journal);
  if (files.length > 0) journal.continueFrom(files, false);
  // An adopter needs the size even of a terminal that has printed nothing.
  journal.sync();
  return { screen, journal };
}

/** As an earlier host left them. Without `replay` the screen starts blank, and the history stays. */
export async function restoredSinks(
  context: Context,
  id: string,
  master: Master,
  replay: boolean,
): Promise<Sinks> {
  const { files, damaged } = readJournal(placesOf(context.home, id).journal);
  // The queries in the journal have had their answers.
  let live = false;
  const size = files.at(-1)?.head.size ?? FALLBACK_SIZE;
  const screen = new Screen({ ...size, reply: (answer) => live && master.write(Buffer.from(answer)) });
  if (replay) restore(files, screen);
  live = true;
  // No revision that an earlier host gave out may come again.
  screen.revision = Date.now() * 1000;
  const journal = journalFor(context, id, screen);
  journal.continueFrom(files, replay);
  await Promise.all(damaged.map((path) => keepAside(path, context.log)));
  journal.sync();
  return { screen, journal };
}

/**
 * Frees a screen's rows now. V8 lets 64 MB of them pile up before it collects any, and the allocator never
 * gives that memory back. Transferring a buffer is the one way to drop it.
 */
export function freeScreen(screen: Screen): void {
  const buffers = rowsOf(screen.emulator.main, 0).map(({ _data }) => _data.buffer as ArrayBuffer);
  screen.dispose();
  structuredClone(null, { transfer: [...new Set(buffers)] });
}
