import type { Context } from '@muster/bus/context';
import { messageOf } from '@muster/protocol/errors';
import type { Process } from '@muster/protocol/supervisor';
import * as Effect from 'effect/Effect';
import * as Latch from 'effect/Latch';

export interface Running {
  pid: number;
  build: string | null;
  ended: Promise<unknown>;
}

export interface Child {
  name: string;
  /** Adopts the one that runs, or starts one. Resolves when it is ready for work. */
  start(signal: AbortSignal): Promise<Running>;
}

/** One that has run this long was healthy, so its next restart is immediate again. */
const HEALTHY_MS = 2000;
const FIRST_DELAY_MS = 50;
const LONGEST_DELAY_MS = 5000;

/** The wait before a restart, after this many short lives in a row. */
function restartDelay(failures: number): number {
  return failures <= 1 ? 0 : Math.min(FIRST_DELAY_MS * 2 ** (failures - 2), LONGEST_DELAY_MS);
}

/** Keeps one child running from the moment it is woken, and never gives up on it. */
export class Supervised {
  process: Process;
  private failures = 0;
  private readonly wanted = Latch.makeUnsafe();

  constructor(
    private readonly context: Context,
    private readonly child: Child,
  ) {
    this.process = {
      name: child.name,
      pid: null,
      state: 'asleep',
      build: null,
      restarts: 0,
      problem: null,
    };
  }

  wake(): void {
    if (this.wanted.openUnsafe()) this.process = { ...this.process, state: 'starting' };
  }

  keepRunning(): Effect.Effect<never> {
    return this.wanted.await.pipe(
      Effect.andThen(Effect.tryPromise({ try: (signal) => this.liveOnce(signal), catch: messageOf })),
      Effect.match({ onSuccess: () => null, onFailure: (problem) => problem }),
      Effect.flatMap((problem) => {
        this.update({ state: 'restarting', pid: null, restarts: this.process.restarts + 1, problem });
        return Effect.sleep(restartDelay(++this.failures));
      }),
      Effect.forever,
    );
  }

  private async liveOnce(signal: AbortSignal): Promise<void> {
    const { pid, build, ended } = await this.child.start(signal);
    const started = performance.now();
    this.update({ state: 'running', pid, build, problem: null });
    await ended;
    if (performance.now() - started > HEALTHY_MS) this.failures = 0;
  }

  private update(change: Partial<Process>): void {
    this.process = { ...this.process, ...change };
    const { name, state, pid, problem } = this.process;
    this.context.log[state === 'running' ? 'info' : 'warn'](`${name} is ${state}`, { child: pid, problem });
    this.context.emit('service.state', this.process);
  }
}
