/** Starts tasks in the order that they came, follows their workers, and stops those that pass a budget. */
import { toMilliseconds } from '@muster/config/setting-types';
import { MusterError } from '@muster/protocol/errors';
import { countedTokens, isActive } from '@muster/protocol/task-states';
import type { Meter } from '@muster/protocol/tasks';
import { allowanceOf, type Books, isSpent, metersFor, refusalOf } from './budgets/meters.ts';
import { finish, progressOf } from './finish.ts';
import type { Allowance, Report, Verdict } from './job.ts';
import { type TaskRecord, told } from './ledger.ts';
import type { Scope } from './scope.ts';
import { Worker } from './workers.ts';

/** A budget of minutes is looked at no more often than this as it runs out. */
const LEAST_WAIT_MS = 250;
const MOST_WAIT_MS = 3_600_000;
/** Long enough to commit a large worktree. */
const STOP_TIMEOUT_MS = 120_000;

export class Queue {
  private readonly workers = new Map<string, Promise<Worker>>();
  /** Queued tasks that are being ended, and so must not start. */
  private readonly leaving = new Set<string>();
  private budgetTimer?: NodeJS.Timeout;
  private standing?: boolean;
  private closed = false;

  constructor(
    private readonly scope: Scope,
    private readonly ended: (record: TaskRecord) => void,
  ) {
    for (const record of scope.ledger.active()) if (record.state === 'running') this.follow(record);
    this.advance();
  }

  /** Call it when a task or a setting has changed. */
  advance(): void {
    const { ledger, context } = this.scope;
    const books = this.books();
    if (!books || this.closed) return;
    for (const record of ledger
      .active()
      .filter(({ id, state }) => state === 'queued' && !this.leaving.has(id))) {
      const running = ledger.active().filter(({ state }) => state === 'running');
      if (running.length >= books.settings['tasks.parallel']) break;
      if (
        running.filter(({ agent }) => agent === record.agent).length >=
        books.settings['tasks.parallel-per-agent']
      )
        continue;
      const meters = spentBy(books, record);
      const error = refusalOf(meters);
      if (error) this.drop(record, { state: 'over-budget', error });
      else this.follow(record, allowanceOf(meters));
    }
    this.enforce();
    const standing = ledger.active().length > 0;
    if (standing !== this.standing)
      void context.bus.call('supervisor.standing', { service: 'tasks', standing }, { repeatable: true });
    this.standing = standing;
  }

  async cancel(record: TaskRecord): Promise<void> {
    if (!isActive(record))
      throw new MusterError('refused', `Task ${record.id} has already ended: ${record.state}.`);
    const verdict: Verdict = { state: 'cancelled', error: 'It was cancelled.' };
    if (record.state === 'queued') this.drop(record, verdict);
    else (await this.workers.get(record.id))?.stop(verdict);
    await this.scope.ledger.wait(record, STOP_TIMEOUT_MS);
    if (isActive(record))
      throw new MusterError('timeout', `Task ${record.id} is still ending. \`muster task wait\` follows it.`);
  }

  /** Workers go on, and the next service finds them. */
  stop(): void {
    this.closed = true;
    clearTimeout(this.budgetTimer);
  }

  /** While the settings are broken nothing starts, and what runs goes on. */
  private books(): Books | undefined {
    try {
      return this.scope.books();
    } catch (error) {
      return void this.scope.context.log.warn('Tasks wait until the settings are mended', { error });
    }
  }

  private drop(record: TaskRecord, verdict: Verdict): void {
    if (this.leaving.has(record.id)) return;
    this.leaving.add(record.id);
    void finish(this.scope, record, undefined, { ...verdict, answer: null, commit: null }).finally(() => {
      this.leaving.delete(record.id);
      this.advance();
    });
  }

  /** With an allowance it starts the task, and without one it takes over a task that runs. */
  private follow(record: TaskRecord, allowance?: Allowance): void {
    const { context, ledger } = this.scope;
    const quietMs = toMilliseconds(context.settings()['tasks.quiet-after']);
    let quiet: NodeJS.Timeout | undefined;
    const reported = (report: Report): void => {
      const spent = countedTokens(report.tokens) > countedTokens(record.tokens);
      ledger.show(record, progressOf(record, report));
      clearTimeout(quiet);
      const leftMs = Date.parse(report.time) + quietMs - Date.now();
      quiet = setTimeout(
        () => ledger.show(record, { progress: { ...record.progress, quiet: true } }),
        leftMs,
      );
      if (spent) this.enforce();
    };
    // Saved first: a task that is wrongly thought to have started fails, which is better than running twice.
    const saved = allowance && ledger.save(record, { state: 'running', started: new Date().toISOString() });
    if (allowance) context.emit('task.started', told(record));
    const worker = Promise.resolve(saved).then(() => new Worker(context, record.id, reported, allowance));
    this.workers.set(record.id, worker);

    void worker
      .then(({ ended }) => ended)
      .catch((error: unknown) => void context.log.error('A worker was lost', { task: record.id, error }))
      .then((report) => {
        clearTimeout(quiet);
        return this.closed ? undefined : finish(this.scope, record, report);
      })
      .finally(() => {
        this.workers.delete(record.id);
        this.advance();
        if (!this.closed) this.ended(record);
      });
  }

  private enforce(): void {
    clearTimeout(this.budgetTimer);
    const books = this.books();
    if (!books) return;
    const running = this.scope.ledger.active().filter(({ state }) => state === 'running');
    let soonest = Infinity;
    for (const record of running) {
      const meters = spentBy(books, record);
      const error = refusalOf(meters);
      if (error)
        void this.workers.get(record.id)?.then((worker) => worker.stop({ state: 'over-budget', error }));
      else soonest = Math.min(soonest, allowanceOf(meters).ms ?? Infinity);
    }
    if (soonest === Infinity) return;
    // All that run may be spending the same minutes.
    const waitMs = Math.min(Math.max(soonest / running.length, LEAST_WAIT_MS), MOST_WAIT_MS);
    this.budgetTimer = setTimeout(() => this.enforce(), waitMs);
  }
}

function spentBy(books: Books, { agent, project, forced }: TaskRecord): Meter[] {
  return forced ? [] : metersFor(books, agent, project).filter(isSpent);
}
