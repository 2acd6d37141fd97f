/** Learns the colours of the user's terminal, so that the host can answer programs that ask for them. */
import type { Appearance } from '@muster/protocol/attach';
import { CSI, osc } from '@muster/screen/sequences';

/** Every terminal answers the last question, and answers come in order. */
export const LAST_ANSWER = `${CSI}0n`;
export const QUESTIONS = [
  ...[10, 11, 12].map((code) => osc(code, '?')),
  ...Array.from({ length: 16 }, (_, index) => osc(4, `${index};?`)),
  `${CSI}16t${CSI}5n`,
].join('');

export function learn(appearance: Appearance, answer: string): Appearance {
  const [, name, value] =
    /^.\](1[012]|4;\d{1,3});rgba?:((?:[\da-f]{1,4}\/){2}[\da-f]{1,4})/i.exec(answer) ?? [];
  if (name) return { ...appearance, colors: { ...appearance.colors, [name]: `rgb:${value}` } };
  const [, height, width] = /^.\[6;([1-9]\d{0,2});([1-9]\d{0,2})t/.exec(answer) ?? [];
  return height ? { ...appearance, cell: { width: Number(width), height: Number(height) } } : appearance;
}
