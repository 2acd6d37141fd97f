import { commandSubject } from '@muster/protocol/subjects';
import type { Line } from '../line.ts';

const REPEAT_MS = 2000;
const FOCUS_OUT = '\x1b[O';

/** Tells the notify service that the user is at a session, so that they get no alert about it. */
export class Presence {
  #toldAt = -Infinity;

  constructor(
    private readonly bus: Line,
    private readonly id: string,
  ) {}

  input(kind: 'keys' | 'reports', data: string): void {
    if (kind === 'reports' && data.includes(FOCUS_OUT)) this.leave();
    if (kind !== 'keys' || performance.now() - this.#toldAt < REPEAT_MS) return;
    this.#toldAt = performance.now();
    this.#tell(false);
  }

  leave(): void {
    if (this.#toldAt !== -Infinity) this.#tell(true);
    this.#toldAt = -Infinity;
  }

  /** With no reply to wait for: at worst the user gets one alert too many. */
  #tell(left: boolean): void {
    this.bus.publish(
      commandSubject(this.bus.machine, 'notify.typing'),
      JSON.stringify({ id: this.id, left }),
    );
  }
}
