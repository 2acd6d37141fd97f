/** Every task on record: in memory, on disk, and in the view. */
import { EventEmitter, once } from 'node:events';
import type { Context } from '@muster/bus/context';
import { ViewPublisher } from '@muster/bus/views';
import { didYouMean, MusterError } from '@muster/protocol/errors';
import { isActive } from '@muster/protocol/task-states';
import { type Step, Task, TaskDetail } from '@muster/protocol/tasks';
import { printable } from '@muster/protocol/text';
import { defineFormat } from '@muster/store/format';
import { readJson, readText, writeJson } from '@muster/store/json';
import { Records } from '@muster/store/records';
import * as z from 'zod';
import { Origin } from './job.ts';
import { placesOf } from './places.ts';

const TaskRecord = Task.extend({
  origin: Origin.nullable(),
  /** A person let it pass the budgets. */
  forced: z.boolean(),
  /** Its worktree holds changes that could not be committed. */
  stranded: z.boolean(),
  /** When its content began to age: at its end, or when its work was last open. */
  closed: z.string().nullable(),
  /** Only its numbers are left. */
  expired: z.boolean(),
});
export type TaskRecord = z.infer<typeof TaskRecord>;

const Content = TaskDetail.pick({
  prompt: true,
  answer: true,
  files: true,
  sensitiveFiles: true,
  blockedHosts: true,
});
export type Content = z.infer<typeof Content>;
const CONTENT = defineFormat(Content);
const NO_CONTENT: Content = { prompt: null, answer: null, files: [], sensitiveFiles: [], blockedHosts: [] };

/** Parsing drops the fields that are the service's own. */
export const publicTask = (record: TaskRecord): Task => Task.parse(record);

export const told = ({
  id,
  agent,
  project,
  session,
}: Task): Pick<Task, 'agent' | 'project' | 'session'> & { task: string } => ({
  task: id,
  agent,
  project,
  session,
});

export class Ledger {
  private readonly view: ViewPublisher<'tasks'>;
  private readonly changes = new EventEmitter().setMaxListeners(0);

  private constructor(
    private readonly context: Context,
    private readonly store: Records<TaskRecord>,
    private readonly records: Map<string, TaskRecord>,
  ) {
    const shown = this.all().filter(({ expired }) => !expired);
    this.view = new ViewPublisher(
      context.bus,
      'tasks',
      shown.map((record) => [record.id, publicTask(record)]),
    );
  }

  static async open(context: Context): Promise<Ledger> {
    const store = new Records(context.home.data('tasks', 'records'), defineFormat(TaskRecord));
    const loaded = [...(await store.load(context.log))].sort(([, a], [, b]) =>
      a.created.localeCompare(b.created),
    );
    return new Ledger(context, store, new Map(loaded));
  }

  /** Oldest first. */
  all(): TaskRecord[] {
    return [...this.records.values()];
  }

  active(): TaskRecord[] {
    return this.all().filter(isActive);
  }

  find(typed: string, prefix = false): TaskRecord {
    const id = typed.toLowerCase();
    const exact = this.records.get(id);
    if (exact) return exact;
    const [first, ...others] = prefix ? this.all().filter((record) => record.id.startsWith(id)) : [];
    if (first && others.length === 0) return first;
    const next = didYouMean(id, [...this.records.keys()]) || ' `muster task list` shows them.';
    const fault = first ? 'Several tasks start with' : 'There is no task';
    throw new MusterError('not-found', `${fault} "${printable(typed)}".${next}`);
  }

  /** It counts from this moment, and is on disk when the promise resolves. */
  add(record: TaskRecord): Promise<void> {
    this.records.set(record.id, record);
    return this.save(record, {});
  }

  /** For what a worker's report holds too, and so needs no second copy on disk. */
  show(record: TaskRecord, change: Partial<TaskRecord>): void {
    Object.assign(record, change);
    if (record.expired) this.view.delete(record.id);
    else this.view.set(record.id, publicTask(record));
    this.changes.emit(record.id);
  }

  save(record: TaskRecord, change: Partial<TaskRecord>): Promise<void> {
    this.show(record, change);
    return this.store.save(record.id, record);
  }

  remove({ id }: TaskRecord): Promise<void> {
    this.records.delete(id);
    this.view.delete(id);
    return this.store.remove(id);
  }

  /** Waits until `ready`, or the task has ended, or the time is up. */
  async wait(record: TaskRecord, waitMs: number, ready = (): boolean => false): Promise<void> {
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), waitMs);
    while (waitMs > 0 && isActive(record) && !ready() && !late.signal.aborted)
      await Promise.allSettled([once(this.changes, record.id, { signal: late.signal })]);
    clearTimeout(timer);
  }

  content(id: string): Content {
    return readJson(placesOf(this.context.home, id).detail, CONTENT) ?? NO_CONTENT;
  }

  saveContent(id: string, change: Partial<Content>): Promise<void> {
    return writeJson(placesOf(this.context.home, id).detail, CONTENT, { ...this.content(id), ...change });
  }

  detail(record: TaskRecord): TaskDetail {
    return { ...publicTask(record), ...this.content(record.id) };
  }

  /** A last line that is still being written is left for later. */
  steps(id: string): Step[] {
    const lines = readText(placesOf(this.context.home, id).steps)?.split('\n') ?? [];
    return lines.slice(0, -1).map((line) => JSON.parse(line) as Step);
  }

  async close(): Promise<void> {
    this.view.stop();
    await this.store.settled();
  }
}
