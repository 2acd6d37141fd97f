import fc from 'fast-check';
import { expect, test } from 'vitest';
import { masked, maskedDetail } from './mask.ts';

test.each([
  ['API_KEY=hunter2 ./deploy', 'API_KEY=*** ./deploy'],
  ['export DB_PASSWORD="two words"', 'export DB_PASSWORD=***'],
  ['curl -H "Authorization: Bearer abc.def" x', 'curl -H "Authorization: ***" x'],
  ['git push https://me:hunter2@example.com/r', 'git push https://***@example.com/r'],
  ['curl -u me:hunter2 x', 'curl -u *** x'],
  ['tool --token hunter2 --quiet', 'tool --token *** --quiet'],
  ['mysql -uroot -phunter2 shop', 'mysql -uroot -p*** shop'],
  ['open x?access_token=hunter2&page=2', 'open x?access_token=***&page=2'],
  ['send {"secret": "hunter2"}', 'send {"secret": ***}'],
  ['echo sk-made-up-key', 'echo ***'],
  ['use 0123456789abcdef0123456789abcdef', 'use ***'],
])('an event does not carry the secret in %s', (text, shown) => {
  expect(masked(text)).toBe(shown);
});

test.each([
  'Bash: ./build.sh 6',
  'mkdir -p src/components/forms && npm test',
  'Edit: /srv/app/src/greeting.ts',
])('%s stays readable', (text) => expect(masked(text)).toBe(text));

test('every text of a detail is masked', () => {
  const text = 'TOKEN=hunter2';
  const detail = maskedDetail({
    text,
    tool: text,
    command: text,
    question: text,
    options: [text],
    dialog: 'd1',
  });
  expect(JSON.stringify(detail)).not.toContain('hunter2');
  expect(detail.dialog).toBe('d1');
});

test('any text becomes one short line, and the cut never shows the start of a secret', () => {
  const property = fc.property(fc.string({ unit: 'binary', maxLength: 200, size: 'max' }), (before) => {
    const line = masked(`${before}\n PASSWORD=hunter2hunter2`);
    expect([...line].length).toBeLessThanOrEqual(120);
    expect(line).not.toMatch(/\p{Cc}|=hun/u);
  });
  fc.assert(property, { seed: 1 });
});
