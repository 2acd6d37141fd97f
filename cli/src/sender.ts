import { callingAgent } from '@muster/agents/caller';
import type { Sender } from '@muster/protocol/missions';

/** Who runs this command, as far as its variables tell. */
export function sender(): Sender {
  return { session: process.env.MUSTER_SESSION || undefined, agent: callingAgent(process.env) !== undefined };
}
