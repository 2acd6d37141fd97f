/** A throwaway Muster in which the agents are recordings. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Bus } from '@muster/bus/client';
import { findServer } from '@muster/bus/server-binary';
import { ownBuild } from '@muster/config/builds';
import { Home } from '@muster/config/home';
import { changeSetting, settingsOrDefaults } from '@muster/config/settings';
import { launchSession } from '../launch-session.ts';
import { note } from '../output/print.ts';
import { connect } from '../start/connect.ts';

/** Each session, which is named after its recording, and its agent. */
const SESSIONS = {
  migrate: 'claude',
  cache: 'claude',
  'flaky-test': 'codex',
  changelog: 'gemini',
  guide: 'opencode',
};

/**
 * Leaves the clearing up to a shell that waits for the end of a pipe, so it happens however this process ends.
 * The function that it gives asks for that now.
 */
function clearUpAfterwards(root: string): () => Promise<unknown> {
  const script = 'read _; "$@" down --all; rm -rf "$MUSTER_HOME"';
  const sweeper = spawn(
    '/bin/sh',
    ['-c', script, 'sh', process.execPath, join(ownBuild().folder, 'muster.cjs')],
    {
      env: { ...process.env, MUSTER_HOME: root },
      stdio: ['pipe', 'ignore', 'ignore'],
      detached: true,
    },
  );
  const ended = once(sweeper, 'exit');
  return () => {
    sweeper.stdin.end();
    return ended;
  };
}

/** Puts the player in each agent's place, so that one started from the board is a recording too. */
function agentsToml(): string {
  const recordings = new Map(Object.entries(SESSIONS).map(([name, agent]) => [agent, name]));
  const entries = [...recordings].flatMap(([agent, name]) => [
    `[${agent}]`,
    `command = ${JSON.stringify(process.execPath)}`,
    `args = ${JSON.stringify([join(ownBuild().folder, 'player.cjs'), name])}`,
    'hooks = "none"',
  ]);
  return entries.join('\n');
}

async function fill(home: Home, own: Home): Promise<Bus> {
  const cwd = home.path('shop');
  mkdirSync(cwd);
  writeFileSync(home.agents, agentsToml());
  // The user's own Muster may have fetched one already.
  await changeSetting(home, 'bus.server', findServer(own, settingsOrDefaults(own, note)['bus.server']));

  const bus = await connect(home);
  const launches = Object.entries(SESSIONS).map(([name, agent]) => {
    const env = { MUSTER_DEMO_RECORDING: name };
    return launchSession(bus, {
      program: { kind: 'agent', agent },
      name,
      cwd,
      env,
      size: { cols: 80, rows: 24 },
    });
  });
  await Promise.all(launches);
  return bus;
}

/** `own` is the user's real home, which is only read. */
export async function withDemo(
  own: Home,
  show: (target: { home: Home; bus: Bus }) => Promise<void>,
): Promise<void> {
  const root = mkdtempSync(join(tmpdir(), 'muster-demo-'));
  const clearUp = clearUpAfterwards(root);
  try {
    const home = new Home(root);
    const bus = await fill(home, own);
    await show({ home, bus }).finally(() => bus.close());
  } finally {
    await clearUp();
  }
}
