import { runService, scoped } from '@muster/bus/service';
import { toMilliseconds } from '@muster/config/setting-types';
import { readSettings, watchSettings } from '@muster/config/settings';
import type { Output } from '@muster/protocol/catalog';
import { isActive } from '@muster/protocol/task-states';
import { Turns } from '@muster/system/turns';
import * as Effect from 'effect/Effect';
import { admit } from './admit.ts';
import { Agents } from './agents.ts';
import { usage } from './budgets/usage.ts';
import { Ledger, publicTask, type TaskRecord } from './ledger.ts';
import { listTasks } from './list.ts';
import { Queue } from './queue.ts';
import { readPatch } from './repository/changes.ts';
import { removeLeftovers, type Rules, tidy } from './retention.ts';
import { probe } from './sandbox/probe.ts';
import type { Scope } from './scope.ts';
import { listTargets } from './targets.ts';
import { apply, workOf } from './work.ts';

/** Tidying waits this long after the last task, so that it costs a run of tasks nothing. */
const TIDY_DELAY_MS = 5000;

runService(
  'tasks',
  Effect.fnUntraced(function* (context) {
    const ledger = yield* Effect.acquireRelease(
      Effect.promise(() => Ledger.open(context)),
      (opened) => Effect.promise(() => opened.close()),
    );
    const agents = new Agents(context);
    const scope: Scope = {
      context,
      ledger,
      agents,
      books: () => ({ settings: readSettings(context.home), tasks: ledger.all(), now: Date.now() }),
    };

    // What is done to one task's work goes one at a time.
    const turns = new Turns();
    const clean = async (records: TaskRecord[], rules: Rules): Promise<Output<'tasks.clean'>> => {
      const done: Output<'tasks.clean'> = [];
      for (const record of records)
        done.push(...(await turns.take(record.id, () => tidy(scope, record, rules))));
      return done;
    };
    const ended = (): TaskRecord[] => ledger.all().filter((record) => !isActive(record));
    const tidyUp = setTimeout(async () => {
      await removeLeftovers(scope);
      const removeApplied = scope.books().settings['tasks.remove-applied'];
      await clean(ended(), { shelveAfterMs: Infinity, removeApplied, dryRun: false });
    }, TIDY_DELAY_MS);
    yield* scoped(() => () => clearTimeout(tidyUp));

    const queue = yield* scoped(() => new Queue(scope, () => tidyUp.refresh()));
    yield* scoped(() => watchSettings(context.home, () => queue.advance()));

    return {
      handlers: {
        'tasks.targets': (request) => listTargets(scope, request),
        'tasks.run': async (request) => {
          const record = await admit(scope, request);
          queue.advance();
          return publicTask(record);
        },
        'tasks.list': (request) => listTasks(ledger.all(), request),
        'tasks.get': async ({ task, waitMs }) => {
          const record = ledger.find(task, true);
          await ledger.wait(record, waitMs);
          return ledger.detail(record);
        },
        'tasks.steps': async ({ task, after, waitMs }) => {
          const record = ledger.find(task, true);
          const { state, progress } = record;
          const changed = (): boolean => record.state !== state || record.progress.quiet !== progress.quiet;
          await ledger.wait(record, waitMs, () => changed() || ledger.steps(record.id).length > after);
          return { steps: ledger.steps(record.id).slice(after), task: publicTask(record) };
        },
        'tasks.cancel': async ({ task }) => {
          const record = ledger.find(task);
          await queue.cancel(record);
          return publicTask(record);
        },
        'tasks.diff': ({ task }) => {
          const { origin, work } = workOf(ledger.find(task, true));
          return readPatch(origin, work.commit);
        },
        'tasks.apply': async ({ task, sensitive }) => {
          const record = ledger.find(task);
          await turns.take(record.id, () => turns.take(record.root, () => apply(scope, record, sensitive)));
          tidyUp.refresh();
          return ledger.detail(record);
        },
        'tasks.clean': ({ task, olderThanMs, dryRun }) => {
          const shelveAfterMs = task
            ? 0
            : (olderThanMs ?? toMilliseconds(scope.books().settings['tasks.keep-worktrees']));
          return clean(task ? [ledger.find(task)] : ended(), { shelveAfterMs, removeApplied: true, dryRun });
        },
        'tasks.usage': (request) => usage(scope, request),
        'tasks.probe': async ({ env }) => probe(scope, await agents.environment(env)),
      },
      state: () =>
        ledger
          .active()
          .map(({ id, agent, state, started, tokens }) => ({ id, agent, state, started, tokens })),
      gauges: () => ({ tasks_active: ledger.active().length, tasks_recorded: ledger.all().length }),
    };
  }),
);
