import fc from 'fast-check';
import { expect, test } from 'vitest';
import { html, split } from './text.ts';

const piece = fc.tuple(fc.constantFrom('<b>', '&amp;', '😀', '\n', ' ', 'word', '</pre>'), fc.nat(2500));
const long = fc
  .array(piece, { maxLength: 6 })
  .map((pieces) => pieces.map(([text, times]) => text.repeat(times)).join(''));

const shown = (markup) =>
  markup
    .replace(/<\/?(b|i|pre)>/g, '')
    .replace(/&(lt|gt|amp);/g, (_, name) => ({ lt: '<', gt: '>', amp: '&' })[name]);

test('the parts of a long text show all of it, in order, with no character cut in half', () => {
  const whole = fc.property(long, (text) => {
    expect(
      split(text)
        .map((body) => shown(html({ body })))
        .join(''),
    ).toBe(text);
  });
  fc.assert(whole, { seed: 7 });
});

test('no message is longer than Telegram takes', () => {
  const fits = fc.property(fc.record({ title: long, code: long, body: long, footer: long }), (text) => {
    const markup = html(text);
    expect(shown(markup).length).toBeLessThanOrEqual(4096);
    expect(Buffer.byteLength(markup)).toBeLessThanOrEqual(32_768);
    expect(markup).not.toContain('\uFFFD');
  });
  fc.assert(fits, { seed: 7 });
});
