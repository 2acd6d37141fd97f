/** The browser viewer's devices. What its page and its service say to each other is in `bridge.ts`. */
import * as z from 'zod';
import { Id, Nothing, type Operation, Time } from './define.ts';

/** A browser that has been let in. */
export const Device = z.object({
  id: Id,
  /** Such as "Firefox on Linux". */
  name: z.string(),
  /** The address that it was paired at. */
  origin: z.string(),
  paired: Time,
  lastSeen: Time,
  connected: z.boolean(),
});
export type Device = z.infer<typeof Device>;

export const webOperations = {
  'web.link': {
    summary: 'Make a link that lets one browser in. `remote` uses the address in the `web.origin` setting',
    input: z.object({ remote: z.boolean().default(false) }),
    output: z.object({ url: z.string(), expires: Time }),
  },
  'web.devices': { summary: 'The browsers that have been let in', input: Nothing, output: z.array(Device) },
  'web.revoke': {
    summary: 'Shut one browser out, or with null all of them and every unused link',
    input: z.object({ device: z.string().max(200).nullable() }),
    output: z.array(Device),
  },
  'web.image': {
    summary: 'Save a pasted image where an agent can read it, and give its path',
    input: z.object({ type: z.enum(['png', 'jpeg', 'gif', 'webp']), base64: z.string() }),
    output: z.object({ path: z.string() }),
  },
} satisfies Record<string, Operation>;
