import { MusterError } from '@muster/protocol/errors';
import { printable } from '@muster/protocol/text';
import type { HeadlessRules } from './rules.ts';

/** No value can be taken for another flag, or hold a second setting. */
const VALUE = /^\w[\w.:/@=[\]-]*$/;

/** As a person would write them, such as `--effort VALUE`. */
export function allowedArguments({ allow, model }: HeadlessRules): string[] {
  return [...(model ? [`${model} `] : []), ...allow].map((rule) => rule.replace(/[ =]$/, '$&VALUE'));
}

/** A caller's own arguments, less the model, which is checked apart. Anything that is not listed is refused. */
export function checkArguments(rules: HeadlessRules, given: string[]): { args: string[]; model?: string } {
  const checked: { args: string[]; model?: string } = { args: [] };
  const words = given.flatMap((word) => /^(--[^=]+)=(.*)$/s.exec(word)?.slice(1) ?? word).values();
  for (const flag of words) {
    if (rules.allow.includes(flag) && !flag.includes(' ')) {
      checked.args.push(flag);
      continue;
    }
    const value = String(words.next().value ?? '');
    const pair = `${flag} ${value}`;
    const plain = VALUE.test(value) && !flag.includes(' ');
    if (plain && rules.model && [rules.model, '-m'].includes(flag)) checked.model = value;
    else if (plain && rules.allow.some((rule) => rule.includes(' ') && pair.startsWith(rule)))
      checked.args.push(flag, value);
    else {
      const allowed = allowedArguments(rules).join(', ') || 'none';
      throw new MusterError(
        'usage',
        `A task cannot be given "${printable(pair.trim())}". Allowed: ${allowed}.`,
      );
    }
  }
  return checked;
}

export function modelArguments({ model: flag }: HeadlessRules, model: string | undefined): string[] {
  if (model === undefined) return [];
  if (!flag) throw new MusterError('usage', 'This agent takes no model. Leave it out.');
  if (VALUE.test(model)) return [flag, model];
  throw new MusterError(
    'usage',
    `"${printable(model)}" is not a model's name. \`muster task targets\` lists some.`,
  );
}
