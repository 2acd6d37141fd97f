import { runService, scoped } from '@muster/bus/service';
import * as Effect from 'effect/Effect';
import { listAgents } from './agents.ts';
import { Driver } from './driving/driver.ts';
import { dismiss, kill } from './ending.ts';
import { launch } from './launch.ts';
import { rename } from './rename.ts';
import { Roster } from './roster.ts';
import { ageOut, recoverStrays } from './upkeep.ts';

runService(
  'sessions',
  Effect.fnUntraced(function* (context) {
    const roster = yield* Effect.acquireRelease(
      Effect.sync(() => new Roster(context)),
      (opened) => Effect.promise(() => opened.close()),
    );
    yield* Effect.promise(() => roster.load());
    yield* scoped(() => recoverStrays(context, roster));
    const driver = yield* Effect.acquireRelease(
      Effect.sync(() => new Driver(context, roster)),
      (opened) => Effect.promise(() => opened.close()),
    );
    yield* Effect.promise(() => driver.start());

    return {
      handlers: {
        ...driver.handlers,
        'sessions.agents': (request) => listAgents(context, request),
        'sessions.launch': (request) => launch(context, roster, driver, request),
        'sessions.list': () => roster.list(),
        'sessions.find': ({ session, prefix }) => roster.find(session, prefix),
        'sessions.rename': ({ session, name }) => rename(context, roster, roster.find(session), name),
        'sessions.kill': ({ session }) => kill(context, roster, roster.find(session)),
        'sessions.dismiss': ({ session }) => dismiss(context, roster, roster.find(session)),
      },
      state: () =>
        roster.list().map(({ id, name, state, pid, hostPid }) => ({ id, name, state, pid, hostPid })),
      gauges: () => ({ sessions: roster.names().length }),
      run: ageOut(context, roster),
    };
  }),
);
