/** Who may come in: the browsers that were paired, and the one-time secrets that pair more. */
import { createHash, randomBytes } from 'node:crypto';
import type { Context } from '@muster/bus/context';
import { MusterError } from '@muster/protocol/errors';
import { printable } from '@muster/protocol/text';
import { Device } from '@muster/protocol/web';
import { defineFormat } from '@muster/store/format';
import { readJson, writeJson } from '@muster/store/json';
import { Turns } from '@muster/system/turns';
import * as z from 'zod';

const LINK_MS = 10 * 60_000;
/** Of unused links and of devices. Past it the oldest link, or the device unseen for longest, is dropped. */
const KEPT = 100;

const Stored = Device.omit({ connected: true }).extend({ key: z.string() });
type Stored = z.infer<typeof Stored>;
const FORMAT = defineFormat(z.object({ devices: z.array(Stored) }));

/** A browser that has proved that it holds `key`. */
export interface Caller {
  key: string;
  name: string;
  origin: string;
  secret?: string | undefined;
  shutOut(): void;
}

/** Secrets are looked up by their hash, so the time that it takes tells nothing about them. */
const digest = (text: string): string => createHash('sha256').update(text).digest('hex');

export class Devices {
  readonly #file: string;
  readonly #links = new Map<string, number>();
  readonly #present = new Set<Caller>();
  readonly #turns = new Turns();
  #devices: Stored[];

  constructor(private readonly context: Context) {
    this.#file = context.home.data('web', 'devices.json');
    this.#devices = readJson(this.#file, FORMAT)?.devices ?? [];
  }

  invite(): { secret: string; expires: string } {
    const secret = randomBytes(24).toString('base64url');
    const expires = Date.now() + LINK_MS;
    this.#links.set(digest(secret), expires);
    for (const old of [...this.#links.keys()].slice(0, -KEPT)) this.#links.delete(old);
    return { secret, expires: new Date(expires).toISOString() };
  }

  /** Gives the device's id if it is paired, or has a good secret. Any secret that it brings is spent. */
  async admit(caller: Caller): Promise<string | undefined> {
    const { key, origin, name, secret = '' } = caller;
    const isInvited = (this.#links.get(digest(secret)) ?? 0) > Date.now();
    this.#links.delete(digest(secret));
    const known = this.#devices.find((device) => device.key === key);
    // Whoever takes over an address that Muster has left can use the key there, and must not get in at the new one.
    if (known ? known.origin !== origin : !isInvited) return undefined;

    const now = new Date().toISOString();
    const id = digest(key).slice(0, 8);
    const device = { id, key, origin, name: printable(name), paired: now, ...known, lastSeen: now };
    this.#devices = [...this.#devices.filter((other) => other !== known), device].slice(-KEPT);
    this.#present.add(caller);
    // A full disk must not lock a known device out.
    if (known) void this.#save().catch((error: unknown) => this.context.bus.report(error));
    else await this.#save();
    return id;
  }

  left(caller: Caller): void {
    this.#present.delete(caller);
  }

  list(): Device[] {
    const here = new Set([...this.#present].map(({ key }) => key));
    return this.#devices.map(({ key, ...device }) => ({ ...device, connected: here.has(key) })).reverse();
  }

  async revoke(id: string | null): Promise<Device[]> {
    const gone = this.list().filter((device) => id === null || device.id === id);
    if (id !== null && gone.length === 0)
      throw new MusterError(
        'not-found',
        `There is no device "${printable(id)}". \`muster web devices\` lists them.`,
      );
    if (id === null) this.#links.clear();
    this.#devices = this.#devices.filter((device) => id !== null && device.id !== id);
    for (const caller of this.#present)
      if (!this.#devices.some(({ key }) => key === caller.key)) caller.shutOut();
    await this.#save();
    return gone;
  }

  /** While any device is paired, the service starts with Muster, so that an open page finds it again. */
  #save(): Promise<void> {
    return this.#turns.take('file', async () => {
      const { bus } = this.context;
      await writeJson(this.#file, FORMAT, { devices: this.#devices });
      const standing = this.#devices.length > 0;
      void bus
        .call('supervisor.standing', { service: 'web', standing }, { repeatable: true })
        .catch((error: unknown) => bus.report(error));
    });
  }
}
