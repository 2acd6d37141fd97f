/** A new connection gets nothing but a challenge until it has proved that it is a paired device. */
import { randomBytes, subtle } from 'node:crypto';
import { once } from 'node:events';
import { homedir } from 'node:os';
import type { Context } from '@muster/bus/context';
import { type Hello, KEY_ALGORITHM, NOT_PAIRED, proofText, type ToPage } from '@muster/protocol/bridge';
import type { WebSocket } from 'ws';
import * as z from 'zod';
import { Bridge } from './bridge.ts';
import type { Devices } from './devices.ts';

const HELLO_MS = 30_000;

const HelloSchema: z.ZodType<Hello> = z.object({
  key: z.base64().max(200),
  signature: z.base64().max(200),
  secret: z.string().max(200).optional(),
  name: z.string().max(100),
});

interface Door {
  origin: string;
  context: Context;
  devices: Devices;
}

/** Nothing for whatever is not a hello with a good signature. */
async function checked(message: unknown, proof: Uint8Array<ArrayBuffer>): Promise<Hello | undefined> {
  try {
    const hello = HelloSchema.parse(JSON.parse(String(message)));
    const key = await subtle.importKey('raw', Buffer.from(hello.key, 'base64'), KEY_ALGORITHM, false, [
      'verify',
    ]);
    const isSigned = await subtle.verify(KEY_ALGORITHM, key, Buffer.from(hello.signature, 'base64'), proof);
    return isSigned ? hello : undefined;
  } catch {
    return undefined;
  }
}

async function admit(page: WebSocket, { origin, context, devices }: Door): Promise<void> {
  const send = (message: ToPage): void => page.send(JSON.stringify(message));
  const shutOut = (): void => page.close(NOT_PAIRED);
  const closed = new Promise((resolve) => page.once('close', resolve));
  const challenge = randomBytes(24).toString('base64url');
  send({ type: 'challenge', challenge });
  const [message] = (await once(page, 'message', { signal: AbortSignal.timeout(HELLO_MS) })) as unknown[];
  const hello = await checked(message, proofText(origin, challenge));
  if (!hello) return shutOut();

  const caller = { ...hello, origin, shutOut };
  try {
    const device = await devices.admit(caller);
    if (!device) return shutOut();
    send({ type: 'welcome', device, machine: context.bus.machine, build: context.build.id, home: homedir() });
    const bridge = new Bridge(page, context.bus);
    await closed;
    bridge.stop();
  } finally {
    devices.left(caller);
  }
}

export function greet(page: WebSocket, door: Door): void {
  page.on('error', () => page.terminate());
  admit(page, door).catch((error: unknown) => {
    door.context.bus.report(error);
    page.terminate();
  });
}
