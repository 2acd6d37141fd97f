import { join } from 'node:path';
import type { Context } from '@muster/bus/context';
import type { Input, Output } from '@muster/protocol/catalog';
import { isMusterError, MusterError } from '@muster/protocol/errors';
import { excerpt } from '@muster/protocol/text';
import type { Host } from './host.ts';
import { JournalReader } from './journal/reader.ts';
import type { Job, Result } from './journal/worker.ts';
import { placesOf } from './places.ts';
import { keepAside } from './record.ts';

/** A terminal that does not answer in this time, as while it is adopted, is read from its journal. */
const ASK = { once: true, timeoutMs: 1000 };

/** Reads and searches what any terminal has printed, whichever process holds it. */
export class History {
  readonly #reader: JournalReader;

  constructor(
    private readonly context: Context,
    private readonly host: Pick<Host, 'stateOf'>,
  ) {
    this.#reader = new JournalReader(join(context.build.folder, 'journal-worker.cjs'));
  }

  async read({ id, source, lines: limit, styled }: Input<'pty.read'>): Promise<Output<'pty.read'>> {
    if (!this.host.stateOf(id)) {
      throw new MusterError('not-found', `There is no output of terminal ${id}. It may have been dismissed.`);
    }
    if (source === 'history') return { lines: (await this.#replay(id, { want: 'history', limit })).lines };
    const live = await this.#ask(id, () => this.context.bus.call('terminal.rows', { id, styled }, ASK));
    const { lines } = live ?? (await this.#replay(id, { want: 'screen', styled }));
    const filled = lines.slice(0, lines.findLastIndex((line) => line.trim() !== '') + 1);
    return { lines: limit ? filled.slice(-limit) : filled };
  }

  /** Past the limit, the terminals named first and their latest lines are the ones kept. */
  async search({ ids, text, limit }: Input<'pty.search'>): Promise<Output<'pty.search'>> {
    const matches: Output<'pty.search'>['matches'] = [];
    for (const id of new Set(ids.filter((each) => this.host.stateOf(each)))) {
      const room = limit - matches.length;
      const { lines, numbers } = await this.#replay(id, { want: 'matches', text, limit: room + 1 });
      const found = lines.map((line, index) => ({
        id,
        line: numbers[index] ?? 0,
        text: excerpt(line, text),
      }));
      matches.push(...found.slice(found.length > room ? 1 : 0));
      if (found.length > room) return { matches, truncated: true };
    }
    return { matches, truncated: false };
  }

  async #replay(id: string, job: Job): Promise<Result> {
    const { bus, home, log } = this.context;
    const read = async (): Promise<Result> => {
      await this.#ask(id, () => bus.call('terminal.sync', { id }, ASK));
      return this.#reader.read(placesOf(home, id).journal, job);
    };
    const result = await read();
    await Promise.all(result.damaged.map((path) => keepAside(path, log)));
    // A running terminal writes again what its screen still has.
    return result.damaged.length > 0 && this.host.stateOf(id) === 'running' ? read() : result;
  }

  async #ask<T>(id: string, call: () => Promise<T>): Promise<T | undefined> {
    if (this.host.stateOf(id) !== 'running') return undefined;
    return call().catch((error: unknown) => {
      if (isMusterError(error)) return undefined;
      throw error;
    });
  }
}
