import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { messageOf } from '@muster/protocol/errors';
import { namesIn } from '@muster/system/files';
import { Turns } from '@muster/system/turns';
import { setAside } from './atomic.ts';
import { DamagedFile, type Format, readJson, writeJson } from './json.ts';
import type { Log } from './log.ts';

/** A folder with one file for each record, so that a change costs the same however many there are. */
export class Records<T extends object> {
  private readonly writes = new Turns();

  constructor(
    private readonly folder: string,
    private readonly format: Format<T>,
  ) {}

  /** Every record that can be read. A damaged file is kept aside and named in the log. */
  async load(log: Log): Promise<Map<string, T>> {
    const records = new Map<string, T>();
    for (const name of namesIn(this.folder).filter((file) => file.endsWith('.json'))) {
      const path = join(this.folder, name);
      try {
        const record = readJson(path, this.format);
        if (record) records.set(basename(name, '.json'), record);
      } catch (error) {
        const keptAs = error instanceof DamagedFile ? await setAside(path).catch(() => path) : path;
        log.error('A record could not be read', { keptAs, cause: messageOf(error) });
      }
    }
    return records;
  }

  /** Resolves once the record is on disk. */
  save(id: string, record: T): Promise<void> {
    return this.inTurn(id, (path) => writeJson(path, this.format, record));
  }

  remove(id: string): Promise<void> {
    return this.inTurn(id, (path) => rm(path, { force: true }));
  }

  /** Resolves once all that was begun has been written, or has failed. */
  settled(): Promise<void> {
    return this.writes.settled();
  }

  /** Changes to one record happen in the order they were asked for. */
  private inTurn(id: string, change: (path: string) => Promise<void>): Promise<void> {
    return this.writes.take(id, () => change(join(this.folder, `${id}.json`)));
  }
}
