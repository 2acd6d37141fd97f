/** Follows the screen of one session. It reads only when the host says that the screen changed. */
import { messageOf } from '@muster/protocol/errors';
import type { Session } from '@muster/protocol/sessions';
import { frameSubject } from '@muster/protocol/subjects';
import { sleep } from '@muster/system/until';
import type { Line, Stop } from './line.ts';

/** The least time between two reads. A spinner looks alive at this pace, and a flood costs no more. */
const PACE_MS = 100;

export class Preview {
  /** Empty until the first read is back. */
  lines: readonly string[] = [];
  readonly stop: Stop;
  #isStale = false;
  #isReading = false;
  #isStopped = false;

  constructor(
    private readonly bus: Line,
    private session: Session,
    private readonly styled: boolean,
    private readonly changed: () => void,
  ) {
    const stops = [
      bus.subscribe(frameSubject(bus.machine, session.id), () => this.#refresh()),
      bus.whileConnected(() => this.#refresh()),
    ];
    this.stop = () => {
      this.#isStopped = true;
      for (const stop of stops) stop();
    };
  }

  /** Whether it shows this session. The last output before an exit or a new host may come with no frame. */
  follows(session: Session): boolean {
    const { id, pid, hostPid } = this.session;
    if (session.id !== id) return false;
    this.session = session;
    if (session.pid !== pid || session.hostPid !== hostPid) this.#refresh();
    return true;
  }

  #refresh(): void {
    this.#isStale = true;
    if (!this.#isReading) void this.#read();
  }

  async #read(): Promise<void> {
    this.#isReading = true;
    while (this.#isStale && !this.#isStopped) {
      this.#isStale = false;
      const request = { id: this.session.id, source: 'screen', styled: this.styled } as const;
      this.lines = await this.bus.call('pty.read', request, { repeatable: true }).then(
        ({ lines }) => lines,
        (error: unknown) => (this.lines.length > 0 ? this.lines : [`No preview: ${messageOf(error)}`]),
      );
      if (!this.#isStopped) this.changed();
      await sleep(PACE_MS);
    }
    this.#isReading = false;
  }
}
