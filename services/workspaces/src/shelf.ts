import type { Format } from '@muster/store/json';
import type { Log } from '@muster/store/log';
import { Records } from '@muster/store/records';

/** Records of one kind, in memory and on disk. */
export class Shelf<T extends { id: string }> {
  private readonly store: Records<T>;
  private records = new Map<string, T>();

  constructor(
    folder: string,
    format: Format<T>,
    private readonly changed: (before: T | undefined, after: T | undefined) => void,
  ) {
    this.store = new Records(folder, format);
  }

  async load(log: Log): Promise<void> {
    this.records = await this.store.load(log);
  }

  all(): T[] {
    return [...this.records.values()];
  }

  get(id: string): T | undefined {
    return this.records.get(id);
  }

  /** The change shows at once, so its name and ports are taken. If it cannot be written, it is undone. */
  async save(record: T): Promise<T> {
    const before = this.get(record.id);
    this.put(record.id, record);
    try {
      await this.store.save(record.id, record);
      return record;
    } catch (error) {
      if (this.get(record.id) === record) this.put(record.id, before);
      throw error;
    }
  }

  /** Changes some fields of a record as it is now, if it is still there. */
  async change(id: string, fields: Partial<T>): Promise<void> {
    const record = this.get(id);
    if (record) await this.save({ ...record, ...fields });
  }

  async remove(id: string): Promise<void> {
    this.put(id, undefined);
    await this.store.remove(id);
  }

  settled(): Promise<void> {
    return this.store.settled();
  }

  private put(id: string, record: T | undefined): void {
    const before = this.get(id);
    if (record) this.records.set(id, record);
    else this.records.delete(id);
    this.changed(before, record);
  }
}
