import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { readText } from '@muster/store/json';
import { until } from '@muster/system/until';
import { expect } from 'vitest';
import { PATIENCE_MS } from '../rig/changes.ts';
import { puppet } from '../rig/puppet.ts';
import type { Rig } from '../rig/rig.ts';
import { test } from '../rig/test.ts';
import { actor, configure, crashNotify } from './support.ts';

/** A bus that starts nothing by itself, so that the daemon can be missing. */
const BUS_CONFIG = (socket: string) => `<busconfig><type>session</type><listen>unix:path=${socket}</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`;

/** Starts a program of the rig, and gives the first thing that it prints. */
async function serve(rig: Rig, program: string, ...args: string[]) {
  const child = spawn(program, args, { env: rig.env, stdio: ['ignore', 'pipe', 'ignore'] });
  const [output] = await once(child.stdout, 'data', { signal: AbortSignal.timeout(PATIENCE_MS) });
  return String(output).trim();
}

async function eventually<T>(probe: () => T) {
  const found = await until(probe, PATIENCE_MS);
  if (!found) throw new Error(`Gave up waiting for ${probe}`);
  return found;
}

test('dunst shows a wait once, a click opens its session, and its end takes it down', async ({
  rig,
  skip,
}) => {
  skip(process.platform !== 'linux', 'D-Bus and dunst need Linux');
  const config = rig.write('bus.conf', BUS_CONFIG(join(rig.root, 'dbus')));
  rig.env.DBUS_SESSION_BUS_ADDRESS = await serve(
    rig,
    'dbus-daemon',
    `--config-file=${config}`,
    '--print-address',
  );
  rig.env.DISPLAY = `:${await serve(rig, 'Xvfb', '-displayfd', '1', '-nolisten', 'unix', '-nolisten', 'tcp', '-nolock')}`;
  const opened = join(rig.cwd, 'opened');
  rig.program('xdg-terminal-exec', `printf '%s\\n' "$@" >${opened}.draft; mv ${opened}.draft ${opened}`);
  configure(rig, {});
  const [agent, here, bus] = [await actor(rig, 'deploy'), await puppet(rig, 'here'), await rig.bus()];
  const desktop = async () => (await bus.call('notify.channels', {})).find(({ name }) => name === 'desktop')!;

  await agent.say('question', 'Ship <b>now</b> & then?');
  expect(await eventually(async () => (await desktop()).problem)).toContain('Start a notification daemon');

  // It prints each notification that it shows.
  let shown = '';
  spawn('dunst', ['-print', '-config', rig.write('dunstrc', '[global]\nmarkup = full\n')], {
    env: rig.env,
  }).stdout.on('data', (text) => (shown += text));
  const dunstctl = async (...args: string[]) => (await rig.run(['dunstctl', ...args])).stdout;
  const displayed = async () => Number(await dunstctl('count', 'displayed'));
  await eventually(() => shown.includes('deploy needs you (question)'));
  expect(shown).toContain('Ship &lt;b&gt;now&lt;/b&gt; &amp; then?');
  expect(shown).toContain('urgency: CRITICAL');
  await eventually(async () => (await desktop()).waiting === 0 && !(await desktop()).problem);

  const [local, remote] = [
    await here.attach(),
    await here.attach(undefined, { env: { SSH_CONNECTION: '1 2 3 4' } }),
  ];
  await dunstctl('action', '0');
  const command = await eventually(() => readText(opened));
  await rig.type(agent.id, 'the screen of deploy');
  await rig
    .terminal(command.trim().split('\n'), { env: { MUSTER_HOME: undefined } })
    .waitFor('the screen of deploy');

  await agent.say('error', 'Out of credit');
  await eventually(() => shown.includes('Out of credit'));
  await remote.waitFor(() => remote.output.includes('Out of credit'));
  await eventually(async () => (await displayed()) === 1 && (await desktop()).waiting === 0);
  await crashNotify(rig);
  await agent.say('working');
  await eventually(async () => (await displayed()) === 0);
  expect(shown.match(/summary: .*/g)).toEqual([
    "summary: 'deploy needs you (question)'",
    "summary: 'deploy hit an error'",
  ]);
  // The user at this desktop has heard of it already.
  expect(local.output).not.toContain('Out of credit');
});
