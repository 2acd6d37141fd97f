import { runService, scoped } from '@muster/bus/service';
import { watchView } from '@muster/bus/views';
import type { Process } from '@muster/protocol/supervisor';
import { SERVICES } from '@muster/protocol/services';
import * as Effect from 'effect/Effect';
import { busChild } from './bus-child.ts';
import { buildSweeper } from './build-sweeper.ts';
import { serviceChild } from './service-child.ts';
import { isWantedAtStart, setStanding } from './standing.ts';
import { Supervised } from './supervised.ts';

// A shutdown leaves every child running, for the next supervisor to adopt. `muster down` stops them itself.
runService(
  'supervisor',
  Effect.fnUntraced(function* (context) {
    const children = [busChild(context), ...SERVICES.map((name) => serviceChild(context, name))];
    const supervised = children.map((child) => new Supervised(context, child));
    const wake = (name: string): void => supervised.find((child) => child.process.name === name)?.wake();
    for (const { name } of children) if (isWantedAtStart(context.home, name)) wake(name);

    const sweeper = yield* scoped(() => buildSweeper(context));
    const terminals = yield* scoped(() =>
      watchView(context.bus, 'terminals', (_, terminal) => {
        if (terminal?.exit) sweeper.sweepSoon();
      }),
    );

    const list = (): Process[] => {
      const self = {
        name: 'supervisor',
        pid: process.pid,
        build: context.build.id,
        restarts: 0,
        problem: null,
      };
      const known: Process[] = [{ ...self, state: 'running' }, ...supervised.map((child) => child.process)];
      for (const { exit, hostPid: pid, hostBuild: build } of terminals.records.values()) {
        if (exit || known.some((process) => process.pid === pid)) continue;
        known.push({ name: `host-${pid}`, pid, state: 'draining', build, restarts: 0, problem: null });
      }
      return known;
    };

    return {
      handlers: {
        'supervisor.list': list,
        'supervisor.wake': ({ service }) => {
          wake(service);
          return {};
        },
        'supervisor.standing': async ({ service, standing }) => {
          await setStanding(context.home, service, standing);
          if (standing) wake(service);
          return {};
        },
      },
      state: list,
      run: Effect.forEach(supervised, (child) => child.keepRunning(), { concurrency: 'unbounded' }),
    };
  }),
);
