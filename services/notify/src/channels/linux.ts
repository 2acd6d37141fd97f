import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '@muster/bus/context';
import { isWait } from '@muster/protocol/alerts';
import { messageOf } from '@muster/protocol/errors';
import type { Dispatch } from '@muster/protocol/notify';
import { defineFormat } from '@muster/store/format';
import { Records } from '@muster/store/records';
import * as z from 'zod';
import { opener, targetOf } from './click.ts';
import type { Daemon, Handle } from './freedesktop.ts';

/** Past it the oldest notification is forgotten: it is not taken down, and a click on it does nothing. */
const MAX_SHOWN = 100;

const Shown = z.object({
  daemon: z.string(),
  id: z.int(),
  target: z.union([z.object({ url: z.string() }), z.object({ args: z.array(z.string()) })]),
});
type Shown = z.infer<typeof Shown>;

/** The user's D-Bus, if Muster was started where there is one. */
export function sessionBusAddress({
  DBUS_SESSION_BUS_ADDRESS,
  XDG_RUNTIME_DIR,
}: NodeJS.ProcessEnv): string | undefined {
  const socket = XDG_RUNTIME_DIR && join(XDG_RUNTIME_DIR, 'bus');
  return DBUS_SESSION_BUS_ADDRESS || (socket && existsSync(socket) ? `unix:path=${socket}` : undefined);
}

/** Notifications on Linux. Those on the screen are kept on disk, so that a restart repeats and strands none. */
export class LinuxDesktop {
  readonly #store: Records<Shown>;
  readonly #shown: Promise<Map<string, Shown>>;
  #daemon: Daemon | undefined;

  constructor(
    private readonly context: Context,
    private readonly address: string,
  ) {
    this.#store = new Records(context.home.data('notify', 'desktop'), defineFormat(Shown));
    this.#shown = this.#store.load(context.log);
  }

  async deliver(dispatch: Dispatch): Promise<void> {
    try {
      await (dispatch.action === 'withdraw' ? this.#withdraw(dispatch) : this.#show(dispatch));
    } catch (error) {
      this.stop();
      const next = 'Start a notification daemon, or run `muster config set notify.desktop none`.';
      throw new Error(`The desktop took no notification (${messageOf(error)}). ${next}`, { cause: error });
    }
  }

  stop(): void {
    this.#daemon?.disconnect();
    this.#daemon = undefined;
  }

  async #show(dispatch: Dispatch): Promise<void> {
    const [shown, key] = [await this.#shown, String(dispatch.message)];
    if (shown.has(key)) return;
    const handle = await (
      await this.#connect()
    ).show(dispatch.title, dispatch.body, dispatch.alerts.some(isWait));
    const record = { ...handle, target: targetOf(dispatch) };
    const [oldest = ''] = shown.set(key, record).keys();
    await Promise.allSettled([this.#store.save(key, record), shown.size > MAX_SHOWN && this.#forget(oldest)]);
  }

  async #withdraw({ message, standing }: Dispatch): Promise<void> {
    const record = (await this.#shown).get(String(message));
    if (!record || standing > 0) return;
    await (await this.#connect()).close(record);
    await this.#forget(String(message));
  }

  async #forget(key: string): Promise<void> {
    (await this.#shown).delete(key);
    await this.#store.remove(key);
  }

  async #connect(): Promise<Daemon> {
    const { Daemon } = await import('./freedesktop.ts');
    const { bus } = this.context;
    const fail = (error: unknown): Promise<unknown> =>
      bus.call('notify.channel', { channel: 'desktop', problem: messageOf(error) });
    return (this.#daemon ??= new Daemon(this.address, (handle) => void this.#open(handle).catch(fail)));
  }

  async #open({ daemon, id }: Handle): Promise<void> {
    const { home, settings } = this.context;
    const clicked = [...(await this.#shown).values()].find(
      (each) => each.daemon === daemon && each.id === id,
    );
    if (!clicked) return;
    const [program = '', ...args] = opener(home, clicked.target, settings()['notify.open-with']);
    const child = spawn(program, args, { detached: true, stdio: 'ignore' });
    child.unref();
    await once(child, 'spawn');
  }
}
