import { expect, test } from 'vitest';
import { minutesAgo, session, Stand } from './testing.ts';

const task = (id, state, more = {}) => ({
  id,
  state,
  title: `Job ${id}`,
  agent: 'codex',
  project: 'app',
  started: minutesAgo(7),
  ended: state === 'running' ? null : minutesAgo(5),
  tokens: { input: 1200, cached: 0, output: 40 },
  progress: { last: { kind: 'command', text: 'npm \x1b[2Jtest' }, quiet: state === 'running' },
  work: null,
  ...more,
});

const tasks = [
  task('a', 'running'),
  task('b', 'done', { work: { state: 'open', size: { files: 2, added: 9, removed: 1 }, sensitive: 0 } }),
];

test('tasks are counted in the header, and listed with what they last did', () => {
  const stand = new Stand({ sessions: [session('api')], tasks });
  expect(stand.look()).toMatch(/1 task +. 1 to review/);
  expect(stand.type('T').look()).toMatch(
    /Job a +7m\n +running, quiet · codex · app +\$ npm +\[2Jtest *\n.*Job b +2 files \+9 -1/,
  );
});

test('a key acts on the selected task, and a cancel needs a yes', () => {
  const jobsAfter = (keys) => new Stand({ tasks }).type(keys).jobs.map(({ errand }) => errand);
  expect(jobsAfter('Txy')).toEqual([{ do: 'wake' }, { do: 'cancel', task: 'a' }]);
  expect(jobsAfter('Tx\r')).toEqual([{ do: 'wake' }]);
  expect(jobsAfter('Tjxy\r')).toEqual([{ do: 'wake' }, { do: 'show', task: 'b' }]);
});
