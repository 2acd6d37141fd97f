import { execFileSync } from 'node:child_process';
import { Home } from '@muster/config/home';
import { expect, test } from 'vitest';
import { opener, targetOf } from './click.ts';
import { macCommand } from './mac.ts';

const BODY = '[a] " & (do shell script "id")';
const dispatch = {
  action: 'raise',
  message: 7,
  standing: 1,
  title: '-x is done',
  body: BODY,
  alerts: [{ session: 's1' }],
};

test('terminal-notifier gets text as text, and a click that the shell reads back word for word', () => {
  const command = macCommand(dispatch, ['printf', '%s|', "it's $HOME", 'a b'], true);
  expect(command.slice(0, -1)).toEqual([
    'terminal-notifier',
    '-title',
    '\\-x is done',
    '-message',
    `\\${BODY}`,
    '-group',
    'muster-7',
    '-execute',
  ]);
  expect(execFileSync('sh', ['-c', command.at(-1)], { encoding: 'utf8' })).toBe("it's $HOME|a b|");
});

test('a message is removed once none of its alerts stands', () => {
  const withdraw = (standing) => macCommand({ ...dispatch, action: 'withdraw', standing }, [], true);
  expect([withdraw(1), withdraw(0)]).toEqual([undefined, ['terminal-notifier', '-remove', 'muster-7']]);
});

test('osascript gets the texts as arguments, never as script', () => {
  const command = macCommand(dispatch, [], false);
  expect(command.slice(-3)).toEqual(['--', '-x is done', BODY]);
  expect(command.slice(0, -3).join()).not.toContain('done');
});

test('a click leads to the session, the pull request, or for a burst the board', () => {
  const open = (...alerts) => opener(new Home('/h'), targetOf({ alerts }), '', 'darwin');
  expect(open({ session: 's1' }).at(-1)).toMatch(/^'env' 'MUSTER_HOME=\/h' .*muster.cjs' 'attach' 's1'$/);
  expect(open({ url: 'https://github.com/o/r/pull/1' })).toEqual(['open', 'https://github.com/o/r/pull/1']);
  expect(open({ url: 'file:///etc/passwd' }).at(-1)).toMatch(/muster.cjs'$/);
  expect(open({ session: 's1' }, { session: 's2' }).at(-1)).toMatch(/muster.cjs'$/);
});
