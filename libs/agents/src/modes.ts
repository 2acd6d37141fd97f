/** How an agent's presets for permissions compare, within one agent and across them. */
import { MusterError } from '@muster/protocol/errors';
import type { Manifest } from './manifest.ts';

/** Strictest first. A mode of another name cannot be compared. */
const ORDER = ['plan', 'ask', 'edit', 'auto', 'yolo'];
/** What an agent counts as when its mode is not known. */
const ASSUMED = 'ask';

/** The agent that starts another. One outside Muster has neither field. */
export interface Parent {
  agent?: string | null;
  mode?: string | undefined;
}

/** The user's own arguments come last on the command line, so a mode that they spell out wins. */
export function modeInEffect(
  { modes }: Manifest,
  { mode, args }: { mode?: string | undefined; args: readonly string[] },
): string | undefined {
  const spelled = (words: readonly string[]): string => ` ${words.join(' ').replaceAll('=', ' ')} `;
  const given = Object.entries(modes).find(
    ([, preset]) => preset.args.length > 0 && spelled(args).includes(spelled(preset.args)),
  );
  return given?.[0] ?? mode?.toLowerCase();
}

/** The mode for an agent that another starts: the one wanted, or else the loosest that is no looser than the parent's. */
export function modeUnder(
  parent: Parent,
  child: { id: string; label: string; modes: string[] },
  wanted: string | undefined,
): string {
  const { mode: own = ASSUMED } = parent;
  const limit = ORDER.indexOf(ORDER.includes(own) ? own : ASSUMED);
  const allowed = [...ORDER.slice(0, limit + 1), ...(parent.agent === child.id ? [own] : [])].filter((name) =>
    child.modes.includes(name),
  );
  const chosen = wanted?.toLowerCase() ?? allowed.at(-1);
  if (chosen && allowed.includes(chosen)) return chosen;
  const next =
    allowed.length > 0
      ? `Choose ${[...new Set(allowed)].join(' or ')}.`
      : `${child.label} has no such mode, so choose another agent.`;
  throw new MusterError(
    'refused',
    `An agent may start none in a looser mode than its own, "${own}". ${next}`,
  );
}
