/** Turns an answer into one of a dialog's options, or into keys. */
import type { DrivingRules } from '@muster/agents/driving-rules';
import type { Choice } from '@muster/protocol/driving';
import { MusterError } from '@muster/protocol/errors';
import { printable } from '@muster/protocol/text';
import { withPattern } from './pattern.ts';

export interface Asking {
  name: string;
  state: string;
  options: string[];
}

export type Picked = { answer: string } & ({ index: number; text?: string } | { keys: string[] });

function indexOf(options: string[], patterns: string[]): number {
  const found = patterns.map((pattern) =>
    withPattern(pattern, (regex) => options.findIndex((label) => label.search(regex) >= 0)),
  );
  return found.find((index) => index >= 0) ?? -1;
}

function unfit({ name, options }: Asking, cause: string): MusterError {
  const listed = options.map((label, index) => `${index + 1} (${printable(label)})`).join(', ');
  const next = listed ? `Give a number: ${listed}.` : 'Attach to answer it.';
  return new MusterError('usage', `The dialog in ${name} ${cause}. ${next}`);
}

export function pick(choice: Choice, asking: Asking, rules: DrivingRules): Picked {
  const { state, options } = asking;
  const option = (index: number): Picked | undefined => {
    const answer = options[index];
    return answer === undefined ? undefined : { index, answer };
  };
  const orKeys = (labels: string[], keys: string[]): Picked | undefined =>
    option(indexOf(options, labels)) ?? (keys.length > 0 ? { keys, answer: choice.kind } : undefined);
  const need = (picked: Picked | undefined, cause: string): Picked => {
    if (picked) return picked;
    throw unfit(asking, cause);
  };

  if (choice.kind === 'allow')
    return need(orKeys(rules.allow, state === 'permission' ? rules.allowKeys : []), 'has no plain "allow"');
  if (choice.kind === 'deny') return need(orKeys(rules.deny, rules.denyKeys), 'has no plain "deny"');
  const other = indexOf(options, rules.other);
  if (choice.kind === 'option') {
    if (other >= 0 && choice.number === other + 1)
      throw new MusterError('usage', `Option ${choice.number} is for your own answer. Give that as text.`);
    return need(option(choice.number - 1), `has no option ${choice.number}`);
  }
  const { text } = choice;
  const named = options.findIndex(
    (label, index) => index !== other && label.toLowerCase() === text.toLowerCase(),
  );
  return need(
    option(named) ?? (other < 0 ? undefined : { index: other, text, answer: text }),
    'takes no free text',
  );
}
