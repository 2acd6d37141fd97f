import type { Context } from '@muster/bus/context';
import type { Agents } from './agents.ts';
import type { Books } from './budgets/meters.ts';
import type { Ledger } from './ledger.ts';

/** What the parts of the service share. */
export interface Scope {
  context: Context;
  ledger: Ledger;
  agents: Agents;
  /** Throws if the settings are broken, since the defaults may be looser than what the user wrote. */
  books(): Books;
}
