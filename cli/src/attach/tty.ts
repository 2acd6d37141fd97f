import { spawnSync } from 'node:child_process';
import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Appearance } from '@muster/protocol/attach';
import { MusterError } from '@muster/protocol/errors';
import { CSI } from '@muster/screen/sequences';
import { LAST_ANSWER, learn, QUESTIONS } from './appearance.ts';
import { Display } from './display.ts';
import { type Input, KeyReader } from './keys.ts';

/** How long the rest of a sequence may take to arrive, before its start counts as keys. */
const SEQUENCE_MS = 30;
/** How long after the questions their answers are waited for, so that they do not land in the user's shell. */
const ANSWER_MS = 500;
const FATAL_SIGNALS = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM'] as const;
const THEME_CHANGED = `${CSI}?997;`;

type Typed = Exclude<Input, { kind: 'answer' }>;

export interface Listener {
  input(input: Typed): void;
  /** The size, the colours or the prefix key have changed. */
  changed(): void;
}

export function requireTerminal(): void {
  if (process.stdin.isTTY && process.stdout.isTTY) return;
  throw new MusterError(
    'usage',
    'Attaching needs a terminal, and this is a pipe or a file. In a script, use `muster read` and `muster send`.',
  );
}

/** The user's terminal, from when it is taken over until it is given back, however the process ends. */
export class Tty {
  readonly display = new Display(process.stdout);
  appearance: Appearance | undefined;
  readonly #reader: KeyReader;
  readonly #wasRaw = process.stdin.isRaw;
  readonly #unhooks: (() => void)[] = [];
  /** What is typed between two listeners waits for the second. */
  readonly #inputs: Typed[] = [];
  #listener: Listener | undefined;
  #learned: Appearance = { colors: {} };
  #answered: Promise<unknown> = Promise.resolve();
  #onAnswered = (): void => undefined;
  #flush: NodeJS.Timeout | undefined;

  constructor(prefix: string) {
    const { stdin, stdout } = process;
    this.#reader = new KeyReader(prefix);
    this.#hook(stdin, 'data', (chunk: Buffer | string) => this.#read(Buffer.from(chunk).toString('latin1')));
    for (const event of ['end', 'error']) this.#hook(stdin, event, () => exitBy('SIGHUP'));
    this.#hook(stdout, 'resize', () => this.#listener?.changed());
    for (const signal of FATAL_SIGNALS) this.#hook(process, signal, () => exitBy(signal));
    // A shell puts its own settings back when its job is stopped.
    this.#hook(process, 'SIGCONT', enterRawMode);
    this.#hook(process, 'exit', () => this.#giveBack());
    enterRawMode();
    stdin.ref().resume();
    this.display.signal(`${CSI}22;0t`);
    this.#ask();
  }

  /** As it is shown to the user, such as `Ctrl-\`. */
  get prefix(): string {
    return this.#reader.prefix.replace('c', 'C');
  }

  set prefix(setting: string) {
    this.#reader.prefix = setting;
    this.#listener?.changed();
  }

  listen(listener: Listener | undefined): void {
    this.#listener = listener;
    this.#deliver();
  }

  /** Stops or starts reading, so that a paste waits in the user's terminal. */
  hold(held: boolean): void {
    process.stdin[held ? 'pause' : 'resume']();
  }

  async close(): Promise<void> {
    this.listen(undefined);
    this.hold(false);
    await this.#answered;
    this.#giveBack();
  }

  #giveBack(): void {
    clearTimeout(this.#flush);
    this.display.release();
    // Not every terminal has a stack of titles. The others are left with none.
    this.display.signal(`\x1b]2;\x1b\\${CSI}23;0t`);
    process.stdin.pause().setRawMode(false).setRawMode(this.#wasRaw);
    for (const unhook of this.#unhooks) unhook();
  }

  #hook(emitter: NodeJS.EventEmitter, event: string, handler: (chunk: Buffer) => void): void {
    emitter.on(event, handler);
    this.#unhooks.push(() => emitter.off(event, handler));
  }

  #ask(): void {
    const answered = new Promise<void>((resolve) => (this.#onAnswered = resolve));
    this.#answered = Promise.race([answered, sleep(ANSWER_MS)]);
    this.display.signal(QUESTIONS);
  }

  #read(chunk: string): void {
    clearTimeout(this.#flush);
    this.#take(this.#reader.read(chunk));
    if (this.#reader.isWaiting) this.#flush = setTimeout(() => this.#take(this.#reader.flush()), SEQUENCE_MS);
  }

  #take(inputs: Input[]): void {
    for (const input of inputs) {
      if (input.kind === 'answer') this.#learn(input.data);
      else this.#inputs.push(input);
      if (input.kind === 'reports' && input.data.startsWith(THEME_CHANGED)) this.#ask();
    }
    this.#deliver();
  }

  #learn(answer: string): void {
    this.#learned = learn(this.#learned, answer);
    if (answer !== LAST_ANSWER) return;
    this.appearance = this.#learned;
    this.#onAnswered();
    this.#listener?.changed();
  }

  #deliver(): void {
    for (let input; this.#listener && (input = this.#inputs.shift());) {
      this.#listener.input(input);
    }
  }
}

function exitBy(signal: NodeJS.Signals): never {
  process.exit(128 + constants.signals[signal]);
}

/** Node's raw mode still turns LF into CR LF, which would move the cursor of programs such as vim. */
function enterRawMode(): void {
  process.stdin.setRawMode(false).setRawMode(true);
  const env = { PATH: `/bin:/usr/bin:${process.env.PATH}` };
  spawnSync('stty', ['-opost'], { stdio: ['inherit', 'ignore', 'ignore'], env });
}
