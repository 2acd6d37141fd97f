import { didYouMean, MusterError } from '@muster/protocol/errors';
import { printable } from '@muster/protocol/text';

const MAX_WORDS = 5;
const MAX_SLUG = 40;
const MAX_NAME = 56;

const FILLER = new Set('a an the to of in on for and or with that this is it its our my please'.split(' '));
const ABOUT_A_BUG = /^(fix|fixes|bug|bugfix|hotfix|crash|repair)$/;

export const titleOf = (text: string): string =>
  printable(text.trim().split('\n', 1)[0] ?? '')
    .trim()
    .slice(0, 200);

/** Such as `fix/flaky-login-test`. Accents go, and letters of other scripts stay. */
export function suggestBranch(description: string, template = ''): string {
  const plain = titleOf(description)
    .toLowerCase()
    .normalize('NFKD')
    .replace(/(?<=[a-z])\p{M}+|['’]/gu, '');
  const all = plain.normalize('NFC').match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const isFix = ABOUT_A_BUG.test(all[0] ?? '');
  const words = all.slice(Number(isFix)).filter((word) => !FILLER.has(word));
  let slug = [...(words[0] ?? 'work')].slice(0, MAX_SLUG).join('');
  for (const word of words.slice(1, MAX_WORDS)) {
    if (slug.length + word.length >= MAX_SLUG) break;
    slug += `-${word}`;
  }
  return `${isFix || /bug/i.test(template) ? 'fix' : 'feat'}/${slug}`;
}

/** The last part of a branch or a path, in a form that is also a session's name. */
export function nameFrom(text: string): string {
  const last = printable(text.split('/').at(-1) ?? '');
  return (
    last
      .replaceAll(':', '-')
      .replace(/^[-\s]+/, '')
      .slice(0, MAX_NAME)
      .trim() || 'work'
  );
}

export function firstFree(stem: string, taken: Iterable<{ name: string }>): string {
  const names = new Set(Array.from(taken, ({ name }) => name));
  let name = stem;
  for (let number = 2; names.has(name); number++) name = `${stem.slice(0, MAX_NAME)}-${number}`;
  return name;
}

type Noun = 'workspace' | 'project';

export function assertFree(noun: Noun, name: string, taken: { name: string }[]): void {
  if (taken.some((other) => other.name === name))
    throw new MusterError('refused', `There is already a ${noun} "${name}". Choose another name.`);
}

export function notFound(noun: Noun, reference: string, known: { name: string }[]): MusterError {
  const hint = didYouMean(
    reference,
    known.map(({ name }) => name),
  );
  return new MusterError(
    'not-found',
    `There is no ${noun} "${reference}".${hint || ` \`muster ${noun} list\` lists them.`}`,
  );
}
