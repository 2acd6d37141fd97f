import { z } from 'zod';
import { type Message, Nothing, type Operation } from './define.ts';

export const Process = z.object({
  name: z.string(),
  pid: z.int().nullable(),
  /** `draining` is a host that only keeps the sessions it has, and leaves with the last. */
  state: z.enum(['starting', 'running', 'restarting', 'draining', 'stopped']),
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
} satisfies Record<string, Operation>;
