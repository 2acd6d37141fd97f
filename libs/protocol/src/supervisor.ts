import * as z from 'zod';
import { type Message, Nothing, type Operation } from './define.ts';
import { SERVICES } from './services.ts';

export const Process = z.object({
  name: z.string(),
  pid: z.int().nullable(),
  /** `asleep` has not been needed yet. `draining` is a host that only keeps the sessions it has, and leaves with the last. */
  state: z.enum(['asleep', 'starting', 'running', 'restarting', 'draining', 'stopped']),
  build: z.string().nullable(),
  restarts: z.int(),
  /** Why it could not be started the last time. */
  problem: z.string().nullable(),
});
export type Process = z.infer<typeof Process>;

export const supervisorEvents = {
  'service.state': { summary: 'A service started or stopped', schema: Process },
} satisfies Record<string, Message>;

export const supervisorOperations = {
  'supervisor.list': {
    summary: "Muster's own processes",
    input: Nothing,
    output: z.array(Process),
  },
  'supervisor.wake': {
    summary: 'Start a service that runs on demand. A client does this by itself when a request goes unheard',
    input: z.object({ service: z.enum(SERVICES) }),
    output: Nothing,
  },
  'supervisor.standing': {
    summary: 'Say whether a service has standing work, and so must start with Muster',
    input: z.object({ service: z.enum(SERVICES), standing: z.boolean() }),
    output: Nothing,
  },
} satisfies Record<string, Operation>;
