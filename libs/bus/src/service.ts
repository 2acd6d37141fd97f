import { existsSync } from 'node:fs';
import type { ServiceName } from '@muster/protocol/services';
import { tryLock } from '@muster/system/lock';
import { listen, stopListening } from '@muster/system/unix-http';
import * as Cause from 'effect/Cause';
import * as Effect from 'effect/Effect';
import * as Exit from 'effect/Exit';
import * as Schedule from 'effect/Schedule';
import type { Scope } from 'effect/Scope';
import type { Stop } from './client.ts';
import { type Context, openContext } from './context.ts';
import { debugEndpoints, type Inspectable } from './debug.ts';
import { holdLifeline } from './lifeline.ts';
import { stoppedFile } from './revive.ts';
import { type Handlers, serve } from './serve.ts';

export interface Service<Name extends ServiceName> extends Inspectable {
  handlers: Handlers<Name>;
  /** Work that runs for as long as the service does. If it fails, the service ends and is restarted. */
  run?: Effect.Effect<unknown, unknown>;
  /** After a shutdown has freed the role for a successor, the process stays until this resolves. */
  drain?(): Promise<void>;
}

/** How long the last messages get to reach a bus that may be stuck. */
const FLUSH_TIMEOUT = '2 seconds';

/** Starts something that hands back its own `stop`, and stops it when the service shuts down. */
export function scoped<T extends Stop | { stop: Stop }>(start: () => T): Effect.Effect<T, never, Scope> {
  return Effect.acquireRelease(Effect.sync(start), (running) =>
    Effect.sync(typeof running === 'function' ? running : () => running.stop()),
  );
}

/** Services restart the supervisor as it restarts them, so any one survivor brings everything back. */
function guardSupervisor({ home, revive }: Context): Effect.Effect<unknown> {
  const outlive = Effect.promise(async (signal) => (await holdLifeline(home, 'supervisor', signal))?.cut);
  return outlive.pipe(Effect.andThen(Effect.sync(revive)), Effect.repeat(Schedule.spaced('100 millis')));
}

/**
 * The skeleton of a service. It gives `start` the bus, the log and the settings, serves its handlers and
 * the debug endpoints, and on SIGTERM releases all that `start` acquired. Only one of each name runs.
 */
export function runService<Name extends ServiceName>(
  name: Name,
  start: (context: Context) => Effect.Effect<Service<Name>, unknown, Scope>,
): void {
  const context = openContext(name);
  const { home, log, bus } = context;
  let drain: (() => Promise<void>) | undefined;

  const shutdown = new Promise<void>((resolve) => {
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => resolve());
  });

  const live = Effect.gen(function* () {
    const release = tryLock(home.lock(name));
    if (!release) return;
    yield* scoped(() => release);
    // Started just before `muster down`, which found no lock to stop it by.
    if (existsSync(stoppedFile(home))) return;
    const service = yield* start(context);
    drain = service.drain?.bind(service);
    yield* scoped(() => serve(context, service.handlers));
    yield* Effect.acquireRelease(
      Effect.promise(() => listen(home.socket(name), debugEndpoints(name, context, service))),
      (server) => Effect.sync(() => stopListening(server)),
    );
    log.info('Started', { build: context.build.id });
    const guard = name === 'supervisor' ? Effect.never : guardSupervisor(context);
    yield* Effect.all([service.run ?? Effect.never, guard], { concurrency: 'unbounded' });
  });

  const main = Effect.gen(function* () {
    const stopped = Effect.promise(() => shutdown);
    const exit = yield* Effect.exit(Effect.raceFirst(Effect.scoped(live), stopped));
    if (Exit.isFailure(exit)) log.error('Failed', { cause: Cause.pretty(exit.cause) });
    if (drain) yield* Effect.promise(drain);
    yield* Effect.promise(() => bus.close()).pipe(Effect.timeoutOption(FLUSH_TIMEOUT));
    log.info('Stopped');
    process.exit(Exit.isFailure(exit) ? 1 : 0);
  });
  Effect.runFork(main);
}
