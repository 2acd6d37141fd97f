/** `muster new` and status on a repository of 50,000 files, or MUSTER_BENCH_FILES. */
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Checkout } from '../../rig/checkout.ts';
import { inTurns, median, type Row, timed } from '../bench.ts';

const FILES = Number(process.env.MUSTER_BENCH_FILES ?? 50_000);
const PER_FOLDER = 20;
const ROUNDS = 5;

/** The time that git itself says it spent fetching and making the worktree. */
function gitTime(trace: string) {
  const lines = readFileSync(trace, 'utf8').trim().split('\n');
  const events = lines.map((line) => JSON.parse(line)).filter(({ sid }) => !sid.includes('/'));
  const own = events.filter(
    ({ event, name }) => event === 'cmd_name' && ['fetch', 'worktree'].includes(name),
  );
  const ends = events.filter(({ event, sid }) => event === 'atexit' && own.some((each) => each.sid === sid));
  return ends.reduce((sum, { t_abs: seconds }) => sum + seconds * 1000, 0);
}

export const measure: Row = async (rig) => {
  const app = Checkout.create(rig, 'app', { '.gitignore': '.env\n', '.worktreeinclude': '.env\n' });
  app.write({ '.env': '' });
  for (let file = 0; file < FILES; file++) {
    const folder = Math.floor(file / PER_FOLDER);
    app.write({ [`p${folder % 50}/d${folder}/f${file}.txt`]: `${file}\n` });
  }
  app.git('add', '.');
  app.git('-c', 'gc.auto=0', 'commit', '-qm', 'Many files');
  app.git('repack', '-adq');
  app.publish();
  rig.program('scribe', 'exec cat');
  rig.write(rig.home.agents, '[scribe]\nprompt = ["{prompt}"]\n');
  const bus = await rig.bus();

  // Checkouts vary by more than the target, so git's share is taken from the very same run.
  const trace = join(rig.root, 'trace');
  const rounds: { whole: number; git: number }[] = [];
  for (let round = 0; round <= ROUNDS; round++) {
    rig.env.GIT_TRACE2_EVENT = trace;
    const whole = await timed(() => rig.ok('new', '-d', `w${round}`, '--agent', 'scribe'));
    delete rig.env.GIT_TRACE2_EVENT;
    if (round > 0) rounds.push({ whole, git: gitTime(trace) });
    rmSync(trace);
    // It reads the new tree in the background, which would fall on the next round.
    await bus.call('workspaces.find', { workspace: `w${round}`, fresh: true }, { timeoutMs: 120_000 });
  }
  const added = median(rounds.map(({ whole, git }) => whole - git));
  const git = median(rounds.map((round) => round.git));

  const ask = () => bus.call('git.status', { path: app.path }, { timeoutMs: 120_000 });
  await ask();
  const samples = await inTurns(20, [() => timed(ask), () => timed(() => app.git('status'))]);
  const [muster = 0, value = 0] = samples.map(median);
  const size = `${FILES.toLocaleString('en')} files`;
  return [
    {
      what: `new, ${size}`,
      unit: 'ms',
      muster: git + added,
      peer: { name: 'its git', value: git },
      target: { text: 'adds at most 300 ms', met: added <= 300 },
      note: `adds ${added.toFixed(0)} ms, with the CLI's start and an agent's launch`,
    },
    {
      what: `status, ${size}`,
      unit: 'ms',
      muster,
      peer: { name: 'git status', value },
      target: { text: 'at most 0.5×', met: muster <= value / 2 },
    },
  ];
};
