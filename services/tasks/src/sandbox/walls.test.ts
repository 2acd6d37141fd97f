import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { Home } from '@muster/config/home';
import { DEFAULTS } from '@muster/config/settings';
import { expect, onTestFinished, test } from 'vitest';
import { planWalls } from './walls.ts';

const plan = (more) =>
  planWalls({
    home: new Home('/srv/muster'),
    settings: DEFAULTS,
    env: {},
    program: '/usr/bin/x',
    checkouts: [],
    ...more,
  });

test('tools in the home are readable, and no PATH or place of a program opens the home or the checkout', () => {
  const HOME = realpathSync(mkdtempSync('/tmp/walls-'));
  onTestFinished(() => rmSync(HOME, { recursive: true }));
  for (const folder of ['bin', '.rustup', 'app/bin']) mkdirSync(`${HOME}/${folder}`, { recursive: true });
  const env = {
    HOME,
    PATH: `${HOME}:.:${HOME}/bin:${HOME}/app/bin:/`,
    LANG: 'C',
    AWS_SECRET_ACCESS_KEY: 'x',
  };
  const walls = plan({ env, program: `${HOME}/agent`, checkouts: [`${HOME}/app`] });
  expect(walls.readable.filter((path) => path.startsWith(HOME) || path === '/')).toEqual(
    ['bin', '.rustup', 'agent'].map((name) => `${HOME}/${name}`),
  );
  expect(walls.env).toEqual({ LANG: 'C', RUSTUP_HOME: `${HOME}/.rustup` });
  expect(walls.path.split(':')).not.toContain('.');
});

test('a checkout whose name the sandbox would take for a pattern is hidden from above, or refused', () => {
  expect(plan({ checkouts: ['/code/team/my [a]/app'] }).hidden).toContain('/code/team');
  expect(() => plan({ checkouts: ['/[a]'] })).toThrow('cannot hide');
});
