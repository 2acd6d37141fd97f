import { setTimeout as sleep } from 'node:timers/promises';
import { identify, signal } from '@muster/system/process';
import fc from 'fast-check';
import { expect } from 'vitest';
import type { Rig } from '../rig/rig.ts';
import { test } from '../rig/test.ts';
import {
  eventually,
  exitCodeOf,
  historyOf,
  isRunning,
  processTable,
  start,
  waitForTerminal,
} from './support.ts';

/** The full form is MUSTER_TEST_KILLS=100. The seed fixes the choices; the timing is the machine's. */
const ROUNDS = Number(process.env.MUSTER_TEST_KILLS ?? 10);
const SEED = Number(process.env.MUSTER_TEST_SEED ?? 1);
const SESSIONS = 10;
const VIEWERS = ROUNDS > 10 ? SESSIONS : 3;

/** Prints numbered lines until told to stop, and fewer than a journal keeps. Then it exits with what is typed. */
const PRINTER = `let line = 0;
const timer = setInterval(() => line < 9000 && console.log('<' + ++line + '>'), 40);
process.on('SIGUSR2', () => { clearInterval(timer); console.log('printed ' + line + '.'); });
process.stdin.on('data', (typed) => process.exit(Number(typed)));`;

/** The most that one read of a terminal holds. */
const READ_BYTES = 4096;

const ROLES = ['supervisor', 'bus', 'status', 'sessions', 'pty', 'adopter', 'keeper'] as const;
type Role = (typeof ROLES)[number];

const round = fc.record({
  roles: fc.oneof(
    fc.shuffledSubarray([...ROLES], { minLength: 1, maxLength: 1 }),
    fc.shuffledSubarray([...ROLES], { minLength: 2 }),
  ),
  /** The sessions whose adopters or keepers are hit. */
  sessions: fc.subarray([...Array(SESSIONS).keys()], { minLength: 1, maxLength: 4 }),
  pauseMs: fc.integer({ min: 0, max: 1200 }),
});

interface Own {
  pid: number;
  role: Role;
  /** The terminals that it holds. */
  holds: string[];
}

function ownProcesses(rig: Rig, ids: string[], firstHost: number): Own[] {
  return processTable().flatMap(({ pid, args }) => {
    if (!args.includes(rig.home.root) || args.includes('muster-wrapper')) return [];
    const name = args.includes('muster-keeper')
      ? 'keeper'
      : args.includes('nats-server')
        ? 'bus'
        : /(\w+)\.cjs/.exec(args)?.[1];
    const role = ROLES.find((each) => each === name);
    return role
      ? [{ pid, role, holds: pid === firstHost ? ids : ids.filter((id) => args.includes(` ${id} `)) }]
      : [];
  });
}

/** Leaves out those whose death would take a terminal's host and keeper together, which is known to end it. */
function survivable(victims: Own[], all: Own[]) {
  const chosen: Own[] = [];
  for (const victim of victims) {
    const partners = (id: string) =>
      all.filter(
        (other) => other.holds.includes(id) && (other.role === 'keeper') !== (victim.role === 'keeper'),
      );
    const isCovered = (id: string) =>
      partners(id).length > 0 && !partners(id).some((other) => chosen.includes(other));
    if (victim.holds.every(isCovered)) chosen.push(victim);
  }
  return chosen;
}

test(
  `${ROUNDS} rounds of random kills end no program, double no line, and lose no viewer`,
  { timeout: 180_000 + ROUNDS * 3000 },
  async ({ rig, annotate }) => {
    const printer = rig.write('printer.js', PRINTER);
    const ids = await Promise.all(Array.from({ length: SESSIONS }, () => start(rig, `exec node ${printer}`)));
    const terminals = await Promise.all(ids.map((id) => waitForTerminal(rig, id)));
    const viewers = ids.slice(0, VIEWERS).map((id) => rig.viewer(['attach', id]));
    await Promise.all([
      ...ids.map((id) => rig.waitForText(id, '>')),
      ...viewers.map((viewer) => viewer.waitFor(/<\d+>/)),
    ]);

    const killed: Own[] = [];
    const plan = fc.sample(round, { seed: SEED, numRuns: ROUNDS * 10, unbiased: true });
    for (let rounds = 0; rounds < ROUNDS;) {
      const { roles, sessions, pauseMs } = plan.shift()!;
      const all = ownProcesses(rig, ids, terminals[0]!.hostPid).filter(
        ({ pid }) => !killed.some((dead) => dead.pid === pid),
      );
      const isHit = ({ holds }: Own) =>
        holds.length === 0 || sessions.some((index) => holds.includes(ids[index]!));
      const victims = survivable(
        roles.flatMap((role) => all.filter((each) => each.role === role && isHit(each))),
        all,
      );
      for (const victim of victims.flatMap(({ pid }) => identify(pid) ?? [])) signal(victim, 'SIGKILL');
      killed.push(...victims);
      if (victims.length > 0) rounds++;
      await sleep(pauseMs);
    }
    expect(terminals.filter(({ pid }) => !isRunning(pid))).toEqual([]);

    // No command is run and this client revives nothing: Muster has to come back by itself.
    const bus = await rig.bus();
    await eventually(async () => {
      const services = await bus.call('supervisor.list', {}, { repeatable: true }).catch(() => undefined);
      return services?.every(({ state }) => state !== 'starting' && state !== 'restarting');
    });

    let lost = 0;
    for (const [index, { id, pid }] of terminals.entries()) {
      await rig.waitForSession(id, (session) => session.pid === pid && isRunning(session.hostPid!));
      process.kill(pid, 'SIGUSR2');
      const [last, total] = /printed (\d+)\./.exec(await rig.waitForText(id, /printed \d+\./))!;
      const numbers = (await historyOf(rig, id))
        .join('')
        .match(/(?<=<)\d+(?=>)/g)!
        .map(Number);
      const steps = [...numbers, Number(total) + 1].map((number, at) => number - (numbers[at - 1] ?? 0));
      const gaps = steps.filter((step) => step > 1);
      expect(
        steps.filter((step) => step < 1),
        'doubled lines',
      ).toEqual([]);
      expect(gaps.length, 'gaps').toBeLessThanOrEqual(
        killed.filter(({ role, holds }) => role !== 'keeper' && holds.includes(id)).length,
      );
      expect(
        gaps.filter((gap) => gap * '<1>\r\n'.length > READ_BYTES),
        'gaps of more than one read',
      ).toEqual([]);
      lost += Number(total) - numbers.length;

      const viewer = viewers[index];
      await viewer?.waitFor(last);
      if (viewer) viewer.type(`${index + 1}\r`);
      else await rig.type(id, `${index + 1}\r`);
      expect(await exitCodeOf(rig, id)).toBe(index + 1);
      await rig.waitForSession(id, ({ exitCode }) => exitCode === index + 1);
    }
    const tally = ROLES.map((role) => `${killed.filter((each) => each.role === role).length} ${role}`);
    await annotate(`Killed ${tally.join(', ')}. Lines lost: ${lost}.`);
  },
);
