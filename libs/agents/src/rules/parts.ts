import type { State } from '@muster/protocol/states';

export const IN_TURN: State[] = ['working', 'permission', 'question'];

/** Only blank and indented lines follow, so the match is in the last item of a transcript. */
export const LAST_ITEM = String.raw`(?:\n(?: .*)?)*\z`;

/** A phrase that a narrow terminal may break between any two words. */
export function wrapped(phrase: string): string {
  return phrase.replaceAll(' ', String.raw`[\s│┃]+`);
}
