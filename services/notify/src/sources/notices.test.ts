import { printable } from '@muster/protocol/text';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Notices } from './notices.ts';

function read(...sequences) {
  const notices = new Notices();
  return sequences
    .map((sequence) => sequence.split(/;(.*)/s))
    .flatMap(([code, data]) => notices.read('job', { code: Number(code), data }, 30_000) ?? [])
    .map(({ title, body }) => `${title} | ${body}`);
}

test.each([
  [['9;Built'], ['job | Built']],
  [['777;notify;make;Built; no errors'], ['job: make | Built; no errors']],
  [['9;Approve: TOKEN=x ./push'], ['job | Approve: TOKEN=*** ./push']],
  [['777;notify;Built'], ['job | Built']],
  [['99;;Built'], ['job | Built']],
  [
    ['99;i=1:d=0;ma', '99;i=2:d=0;other', '99;i=1:d=0;ke', '99;i=1:p=body:e=1;QnVpbHQg4pyT'],
    ['job: make | Built ✓'],
  ],
  [['99;i=1:d=0:p=title;make', '99;i=1:d=0:p=body;Built', '99;i=1:d=1:a=focus;'], ['job: make | Built']],
  [['99;i=1:p=?;', '99;i=1:p=close;', '777;precmd', '9; '], []],
  [
    ['777;command-ended;2;200;make; TOKEN=x ./push'],
    ['job: a command failed after 3m 20s (exit 2) | make; TOKEN=*** ./push'],
  ],
  [['777;command-ended;0;7260;'], ['job: a command finished after 2h 1m (exit 0) | ']],
  [['777;command-ended;0;29;make', '777;command-ended;130;99;make'], []],
])('%j gives %j', (sequences, alerts) => expect(read(...sequences)).toEqual(alerts));

test('whatever a program prints gives short, plain text', () => {
  const start = fc.constantFrom(
    '9;',
    '99;;',
    '99;d=0;',
    '99;e=1:p=body;',
    '777;notify;',
    '777;command-ended;1;99;',
  );
  const sequence = fc.tuple(start, fc.string({ unit: 'binary-ascii', maxLength: 3000, size: 'max' }));
  const holds = (sequences) => {
    for (const text of read(...sequences.map((parts) => parts.join('')))) {
      expect(text.length).toBeLessThanOrEqual(1203);
      expect(text.split(/[\n\t]/).filter((line) => line !== printable(line))).toEqual([]);
    }
  };
  fc.assert(fc.property(fc.array(sequence, { maxLength: 4 }), holds), { seed: 1, numRuns: 60 });
});
