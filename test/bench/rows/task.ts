/** What `muster delegate` adds to an agent's own time, on a repository of 5,000 files, or MUSTER_BENCH_FILES. */
import { Checkout } from '../../rig/checkout.ts';
import { addScriptAgents } from '../../tasks/support.ts';
import { inTurns, median, type Row, timed } from '../bench.ts';

const FILES = Number(process.env.MUSTER_BENCH_FILES ?? 5000);
const ROUNDS = 7;
const WORK = 'echo changed >> a.txt';

export const measure: Row = async (rig) => {
  addScriptAgents(rig);
  const app = Checkout.create(rig);
  for (let file = 0; file < FILES; file++)
    app.write({ [`d${Math.floor(file / 20)}/f${file}.txt`]: `line ${file}\n`.repeat(100) });
  app.git('add', '.');
  app.git('-c', 'gc.auto=0', 'commit', '-qm', 'Many files');
  app.git('repack', '-adq');

  // The peer leaves an uncommitted change, so each task needs a snapshot too.
  let round = 0;
  const samples = await inTurns(ROUNDS, [
    () => timed(() => rig.run(['script-agent'], { input: `\n${WORK}` })),
    () => timed(() => rig.ok('delegate', 'script', WORK)),
    () => timed(() => app.git('worktree', 'add', '--detach', `../plain${round++}`)),
  ]);
  const [alone = 0, muster = 0, checkout = 0] = samples.map(median);
  return [
    {
      what: `task, ${FILES.toLocaleString('en')} files`,
      unit: 'ms',
      muster: muster - alone,
      peer: { name: 'a worktree', value: checkout },
      target: { text: 'adds at most 1 s', met: muster - alone <= 1000 },
      note: "with the CLI's start, the snapshot, the worktree, the sandbox and the commit",
    },
  ];
};
