import { PassThrough } from 'node:stream';

/** Long enough for a client's opening exchange, and for calls that follow one another. */
const IDLE_MS = 3000;
/** After the end of the input, for the last message to reach its handler. */
const LAST_MS = 100;
const NEWLINE = 0x0a;

/**
 * When the server leaves: at the end of its input, and under hooks/mcp.sh whenever it is idle. It leaves only
 * between messages, so whatever it has not read stays in the pipe for the next server.
 */
export class Lifetime {
  /** The client's messages, with the byte that the script has taken. */
  readonly input = new PassThrough();
  #calls = 0;
  #inMessage = false;
  #delay: number | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor() {
    const taken = process.env.MUSTER_MCP_READ;
    // A session that a tool starts gets this process's variables.
    delete process.env.MUSTER_MCP_READ;
    if (taken !== undefined) this.#delay = IDLE_MS;
    if (taken) this.#receive(Buffer.from(taken));
    process.stdout.on('error', () => process.exit(1));
    process.stdin
      .on('data', (chunk: Buffer) => this.#receive(chunk))
      .on('end', () => {
        [this.#delay, this.#inMessage] = [LAST_MS, false];
        this.#wind();
      });
  }

  during<T>(call: Promise<T>): Promise<T> {
    this.#calls++;
    return call.finally(() => {
      this.#calls--;
      this.#wind();
    });
  }

  #receive(chunk: Buffer): void {
    this.#inMessage = chunk.at(-1) !== NEWLINE;
    this.input.write(chunk);
    this.#wind();
  }

  #wind(): void {
    clearTimeout(this.#timer);
    if (this.#delay === undefined) return;
    this.#timer = setTimeout(() => {
      if (this.#calls > 0 || this.#inMessage) return;
      if (process.stdout.writableLength === 0) process.exit(0);
      process.stdout.write('', () => this.#wind());
    }, this.#delay);
  }
}
