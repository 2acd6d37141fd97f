/** The WebSocket to the web service. It proves who this browser is, and never gives up on getting back. */
import { BRIDGE_PATH, type FromPage, NOT_PAIRED, type ToPage } from '@muster/protocol/bridge';
import { hello } from './credential.ts';

const [FIRST_RETRY_MS, LAST_RETRY_MS] = [100, 2000];
const PONG_MS = 4000;

export interface SocketListener {
  message(message: ToPage): void;
  raw(message: Uint8Array): void;
  /** With a `refusal`, it is not paired, and waits for `connect` with a secret. */
  closed(refusal?: 'no-link' | 'bad-link' | 'no-storage'): void;
}

export class Socket {
  #socket: WebSocket | undefined;
  #isWelcome = false;
  #secret: string | undefined;
  #retryMs = FIRST_RETRY_MS;
  /** For the next try, or for the answer to a ping. */
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly listener: SocketListener) {
    // After a sleep or a change of network, a dead connection looks open until something is sent.
    addEventListener('online', () => this.#probe());
    addEventListener('focus', () => this.#probe());
    document.addEventListener('visibilitychange', () => this.#probe());
  }

  connect(secret = this.#secret): void {
    if (this.#socket) this.#drop();
    clearTimeout(this.#timer);
    this.#secret = secret;
    const socket = new WebSocket(location.origin.replace('http', 'ws') + BRIDGE_PATH);
    this.#socket = socket;
    socket.binaryType = 'arraybuffer';
    socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => {
      clearTimeout(this.#timer);
      if (typeof data === 'string') this.#receive(socket, JSON.parse(data) as ToPage);
      else this.listener.raw(new Uint8Array(data));
    };
    socket.onclose = ({ code }) => {
      if (code !== NOT_PAIRED) return this.#retry();
      this.#drop(this.#secret ? 'bad-link' : 'no-link');
      this.#secret = undefined;
    };
  }

  /** Dropped while there is no connection. */
  send(message: FromPage | Uint8Array<ArrayBuffer>): void {
    if (this.#isWelcome)
      this.#socket?.send(message instanceof Uint8Array ? message : JSON.stringify(message));
  }

  #receive(socket: WebSocket, message: ToPage): void {
    if (message.type === 'challenge') {
      hello(message.challenge, this.#secret).then(
        (answer) => socket.send(JSON.stringify(answer)),
        () => this.#drop('no-storage'),
      );
    }
    if (message.type === 'welcome')
      [this.#isWelcome, this.#secret, this.#retryMs] = [true, undefined, FIRST_RETRY_MS];
    this.listener.message(message);
  }

  #probe(): void {
    if (!this.#isWelcome || document.hidden) return;
    this.send({ type: 'ping' });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#retry(), PONG_MS);
  }

  #retry(): void {
    this.#drop();
    this.#timer = setTimeout(() => this.connect(), this.#retryMs);
    this.#retryMs = Math.min(LAST_RETRY_MS, this.#retryMs * 1.5);
  }

  #drop(refusal?: Parameters<SocketListener['closed']>[0]): void {
    clearTimeout(this.#timer);
    if (this.#socket) [this.#socket.onmessage, this.#socket.onclose] = [null, null];
    this.#socket?.close();
    [this.#socket, this.#isWelcome] = [undefined, false];
    this.listener.closed(refusal);
  }
}
