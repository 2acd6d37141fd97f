import fc from 'fast-check';
import { expect, test } from 'vitest';
import { apiOf, parseRemote } from './remote.ts';

test.each([
  ['https://github.com/acme/app.git', 'https://github.com', 'app'],
  ['https://me@www.GitHub.com/acme/app.js/', 'https://github.com', 'app.js'],
  ['git@github.com:acme/app.git', 'https://github.com', 'app'],
  ['ssh://git@ssh.github.com:443/acme/app', 'https://github.com', 'app'],
  ['work:acme/app', 'https://work', 'app'],
  ['http://code.example:8443/acme/app', 'https://code.example:8443', 'app'],
  ['http://127.0.0.1:81/acme/app', 'http://127.0.0.1:81', 'app'],
])('%s is a repository on %s', (address, origin, name) => {
  expect(parseRemote(address)).toMatchObject({ origin, owner: 'acme', name });
});

test.each(['/srv/acme/app.git', '../app', 'file:///acme/app', 'https://a.example/a/b/c', '-oX=y:a/b', ''])(
  '%j is none',
  (address) => expect(parseRemote(address)).toBeUndefined(),
);

test('whatever a remote holds, its owner and name are safe in a path', () => {
  const addresses = fc.oneof(
    fc.webUrl(),
    fc.string().map((text) => `git@github.com:a/${text}`),
  );
  const safe = fc.property(addresses, (address) => {
    const { owner = 'a', name = 'b' } = parseRemote(address) ?? {};
    expect(new URL(`https://x/${owner}/${name}`).pathname).toBe(`/${owner}/${name}`);
  });
  fc.assert(safe, { seed: 1, numRuns: 500 });
});

test('each kind of host has its own API', () => {
  const origins = ['https://github.com', 'https://acme.ghe.com', 'https://code.example'];
  expect(origins.map((origin) => apiOf(origin, 'default'))).toEqual([
    'default',
    'https://api.acme.ghe.com',
    'https://code.example/api/v3',
  ]);
});
