/**
 * Fifty sessions, working and then idle. Each is launched as Claude Code, so its status is followed, and
 * shows a recording of one. The peer is tmux with each pane captured twice a second. Linux only.
 */
import { closeSync, constants, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readCast } from '@muster/verdict/cast';
import { REPOSITORY } from '../../rig/paths.ts';
import { processesIn } from '../../rig/processes.ts';
import type { Figure, Row } from '../bench.ts';
import { multiplexers, SIZE } from '../multiplexers.ts';

const SESSIONS = 50;
const WARM_UP_SECONDS = 4;
const SECONDS = 10;
/** V8 gives memory back, and uses the processor to do so, for about this long after work. */
const SETTLE_SECONDS = 30;
const POLL_MS = 500;
const TICKS_A_SECOND = 100;
const RECORDINGS = ['long-bash', 'subagent', 'silent-thinking'];

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const proc = (pid: number, file: string) => readFileSync(`/proc/${pid}/${file}`, 'latin1');

/** Of these processes and of the children that they have waited for. */
const cpuSeconds = (pids: number[]) =>
  sum(pids.flatMap((pid) => proc(pid, 'stat').split(') ')[1]!.split(' ').slice(11, 15).map(Number))) /
  TICKS_A_SECOND;

const megabytes = (pids: number[]) =>
  sum(pids.map((pid) => Number(/Pss:\s+(\d+)/.exec(proc(pid, 'smaps_rollup'))![1]))) / 1024;

/** Each group's share of a core, in percent. */
async function load(groups: number[][]) {
  const before = groups.map(cpuSeconds);
  await sleep(SECONDS * 1000);
  return groups.map((pids, index) => ((cpuSeconds(pids) - before[index]!) / SECONDS) * 100);
}

/** Writes a recording's output to terminals, as their programs would. */
async function play(recording: string, ttys: string[], delayMs: number) {
  const { events } = await readCast(
    join(REPOSITORY, 'test/recordings/claude-osc7501', `${recording}.cast.gz`),
  );
  const fds = ttys.map((tty) => openSync(tty, constants.O_WRONLY | constants.O_NOCTTY));
  const start = performance.now() + delayMs;
  for (const [seconds, kind, text] of events) {
    if (kind !== 'o' || seconds > WARM_UP_SECONDS + SECONDS) continue;
    await sleep(Math.max(0, start + seconds * 1000 - performance.now()));
    for (const fd of fds) writeSync(fd, text);
  }
  fds.forEach((fd) => closeSync(fd));
}

export const measure: Row = async (rig) => {
  if (process.platform !== 'linux') return [];
  const script = 'stty raw -echo; tty; exec cat >/dev/null';
  rig.program('claude', `[ "$1" = --version ] || { ${script}; }`);
  const [, tmux] = multiplexers(rig);
  const names = Array.from({ length: SESSIONS }, (_, index) => `s${index}`);
  const ttys: string[][] = [];
  for (const name of names) {
    await rig.launch('claude', '--name', name, '--size', `${SIZE.cols}x${SIZE.rows}`);
    await tmux.start(name, script);
    const pane = await rig.run(rig.tmux('display', '-p', '-t', name, '#{pane_tty}'));
    ttys.push([await rig.waitForText(name, '/dev/'), pane.stdout]);
  }
  const ours = processesIn(rig.root)
    .map(({ pid }) => pid)
    .filter((pid) => proc(pid, 'cmdline').includes(rig.home.root));
  const server = Number((await rig.run(rig.tmux('display', '-p', '#{pid}'))).stdout);

  const capture = `for name in ${names.join(' ')}; do ${rig.tmux('capture-pane', '-p', '-t').join(' ')} $name; done`;
  const poller = rig.terminal(['sh', '-c', `while read tick; do ${capture} >/dev/null; echo polled; done`]);
  const polling = setInterval(() => poller.press('Enter'), POLL_MS);
  const playing = ttys.map((pair, index) => play(RECORDINGS[index % RECORDINGS.length]!, pair, index * 17));
  await sleep(WARM_UP_SECONDS * 1000);
  const polls = () => poller.output.split('polled').length;
  const pollsBefore = polls();
  const [working = 0, serving = 0, asking = 0] = await load([ours, [server], [poller.pid]]);
  const pollRate = (polls() - pollsBefore) / SECONDS;
  clearInterval(polling);
  poller.kill();
  await Promise.all(playing);

  await sleep(SETTLE_SECONDS * 1000);
  const [idle = 0, tmuxIdle = 0] = await load([ours, [server]]);
  const figure = (
    what: string,
    unit: string,
    muster: number,
    value: number,
    most: number,
    text: string,
  ): Figure => ({
    what: `${SESSIONS} ${what}`,
    unit,
    muster,
    peer: { name: 'tmux', value },
    target: { text, met: muster <= most },
  });
  const polled = serving + asking;
  return [
    {
      ...figure('working agents, CPU', '%', working, polled, polled / 2, 'at most 0.5×'),
      note: `tmux's server alone ${serving.toFixed(1)} %, at ${pollRate} polls a second`,
    },
    figure('idle sessions, CPU', '%', idle, tmuxIdle, 0.3, 'at most 0.3 %'),
    figure('idle sessions, PSS', 'MB', megabytes(ours), megabytes([server]), 250, 'at most 250 MB'),
  ];
};
