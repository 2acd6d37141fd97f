import type { Output } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import { hasEnded, isDialog } from '@muster/protocol/states';
import type { Explanation } from '@muster/protocol/status';
import { explain } from '@muster/verdict/explain';
import { readScreen } from '@muster/verdict/read-screen';
import type { Trackers } from './trackers.ts';

export function explainSession(trackers: Trackers, id: string): Explanation {
  const { status, known, launched } = trackers.get(id);
  const { hooksSilent, ...rest } = explain(known, Date.now());
  // Gemini's hooks are an extension that the user may well do without.
  const injected = !['none', 'gemini'].includes(trackers.rulebook.manifest(launched)?.hooks ?? 'none');
  return {
    status,
    ...rest,
    hooksSilent: injected && hooksSilent,
    problem: trackers.rulebook.problem(status.agent),
  };
}

export async function lookAt(trackers: Trackers, id: string): Promise<Output<'status.look'>> {
  const tracker = trackers.get(id);
  if (hasEnded(tracker.status.state))
    throw new MusterError('refused', `${tracker.name} has ended. \`muster read\` shows its last screen.`);
  const frame = await trackers.look(tracker);
  const { status } = tracker;
  const { typed = 0, enter = 0, escape = 0, submit = 0 } = tracker.known.senses.last;
  const keyedAt = Math.max(typed, enter, escape, submit);
  return trackers.rulebook.apply(status.agent, (rules) => {
    const { claim, draft, facts, selected } = readScreen(rules, frame, status.state);
    const dialog = isDialog(claim)
      ? { id: status.detail?.dialog, options: facts?.options ?? [], selected }
      : null;
    const guarded = rules.prompt !== undefined && rules.screen.some(({ state }) => isDialog(state));
    return { status, revision: frame.revision, draft, dialog, guarded, frame, keyedAt };
  });
}
