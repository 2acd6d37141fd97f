import { expect, test } from 'vitest';
import { membersOf, politeSignal } from './kill-tree.ts';
import { parsePs } from './processes.ts';

const family = { wrapper: 20, mark: 'MUSTER_TERMINAL=/m/a', builds: '/m/builds' };

/** In the form of macOS's `ps -E`. */
const TABLE = parsePs(
  `
    1     0 Ss   ??       Mon Jan  4 09:00:00 2027 /sbin/launchd
   10     1 Ss   ??       Mon Jan  4 09:00:01 2027 /bin/node /m/builds/b1/pty.cjs
   20    10 Ss   ttys001  Mon Jan  4 09:00:02 2027 /bin/dash -m -c wrapper V0=MUSTER_TERMINAL=/m/a
   21    20 S+   ttys001  Mon Jan  4 09:00:02 2027 claude MUSTER_TERMINAL=/m/a
   22    21 Ss   ??       Mon Jan  4 09:00:03 2027 tool-in-its-own-session
   23     1 Ss   ??       Mon Jan  4 09:00:03 2027 daemon MUSTER_TERMINAL=/m/a HOME=/h
   24     1 S    ttys001  Mon Jan  4 09:00:03 2027 orphan-without-environment
   25    21 Z    ttys001  Mon Jan  4 09:00:03 2027 <defunct>
   26     1 Ss   ??       Mon Jan  4 09:00:03 2027 orphan-with-nothing
   30    21 Ss   ??       Mon Jan  4 09:00:04 2027 /bin/node /m/builds/b1/supervisor.cjs
   31    30 Ss   ??       Mon Jan  4 09:00:04 2027 nats-server
   40    10 Ss   ttys002  Mon Jan  4 09:00:05 2027 neighbour MUSTER_TERMINAL=/m/ab
`,
  family.mark,
);

const pids = (known = []) =>
  membersOf(TABLE, family, new Set(known))
    .map(({ pid }) => pid)
    .sort();

test("a kill takes children, orphans and daemons, and spares neighbours and Muster's own processes", () => {
  expect(pids()).toEqual([21, 22, 23, 24]);
});

test('a process stays a member after losing its parent, but a stranger with its pid is none', () => {
  const { started } = TABLE.find(({ pid }) => pid === 26);
  expect(pids([`26 ${started}`])).toContain(26);
  expect(pids(['26 earlier'])).not.toContain(26);
});

test.each([
  [['/bin/bash'], 'SIGHUP'],
  [['-zsh'], 'SIGHUP'],
  [['bash', '--norc', '-i'], 'SIGHUP'],
  [['/bin/bash', '--rcfile', '/m/bashrc'], 'SIGHUP'],
  [['fish', '--init-command', 'source /m/init.fish'], 'SIGHUP'],
  [['bash', '-c', 'make'], 'SIGTERM'],
  [['sh', 'build.sh'], 'SIGTERM'],
  [['ssh'], 'SIGTERM'],
])('%j is asked to end with %s', (command, signal) => {
  expect(politeSignal(command)).toBe(signal);
});
