import { SessionName } from '@muster/protocol/sessions';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findNamed, freeName } from './names.ts';

test('a made-up name is valid, easy to type and free, whatever the program is called', () => {
  const names = fc.property(fc.array(fc.string({ unit: 'binary' })), (labels) => {
    const taken = [];
    for (const label of [...labels, ...labels]) taken.push({ id: '', name: freeName(label, taken) });
    expect(new Set(taken.map(({ name }) => name)).size).toBe(taken.length);
    for (const { name } of taken) expect(SessionName.parse(name)).toMatch(/^[a-z0-9-]{3,20}$/);
  });
  fc.assert(names, { seed: 1 });
});

test('a whole name wins over a prefix, and a prefix must be allowed and unique', () => {
  const all = ['api', 'api-tests', 'web'].map((name, index) => ({ id: `w${index}x`, name }));
  expect(findNamed('api', all, false).name).toBe('api');
  expect(findNamed('w', all, true).name).toBe('web');
  expect(findNamed('w1', all, true).name).toBe('api-tests');
  expect(() => findNamed('we', all, false)).toThrow('Give the whole name, "web"');
  expect(() => findNamed('ap', all, true)).toThrow('could be api, api-tests');
  expect(() => findNamed('wbe', all, true)).toThrow('Did you mean "web"?');
});
