import { count } from '@muster/face/wording';
import { isMusterError, messageOf, MusterError } from '@muster/protocol/errors';
import type { CleanPlan } from '@muster/protocol/workspaces';
import { defineCommand } from '../command.ts';
import { canAsk, confirm } from '../confirm.ts';
import { Args, Flags } from '../oclif.ts';
import { json } from '../options.ts';
import { note, print, printJson } from '../output/print.ts';
import { callerEnv, reference, WRITE } from '../workspaces/options.ts';
import { planLines } from '../workspaces/plan.ts';

async function agreed(ready: CleanPlan[]): Promise<boolean> {
  const what = `${count(ready.length, 'worktree')}, with ${ready.length === 1 ? 'its local branch' : 'their local branches'}`;
  if (canAsk()) return confirm(`Remove ${what}?`);
  throw new MusterError('refused', `There is no terminal to ask on. Pass --yes to remove ${what}.`);
}

export default defineCommand({
  summary: 'Remove the worktrees whose work is merged, and never any work with them',
  description:
    'Alone, it checks every worktree of the known projects, and removes those whose pull request is merged.\nWhen named, one that has nothing its base lacks can go too. The remote is never touched.\nIt exits 3 when the named one, or a merged one, has to stay.',
  examples: {
    'muster clean': 'See what can go, and agree to it',
    'muster clean flaky-login-test --yes': 'Remove one without being asked',
  },
  args: {
    workspace: Args.string({ description: "A workspace's name, id or branch, or any worktree's folder" }),
  },
  flags: {
    yes: Flags.boolean({ char: 'y', summary: 'Do not ask' }),
    'dry-run': Flags.boolean({ summary: 'Only report' }),
    json,
  },
  async run({ args, flags }, { connect }) {
    const named = args.workspace !== undefined;
    const request = { workspace: named ? reference(args.workspace) : undefined, env: callerEnv() };
    const bus = await connect();
    const plans = (await bus.call('workspaces.survey', request, WRITE)).map((plan) => ({
      ...plan,
      removed: false,
    }));
    const ready = plans.filter(({ verdict }) => verdict === 'ready');
    const refused = named && ready.length === 0;
    if (!flags.json && !refused) print(plans.flatMap(planLines));
    if (plans.length === 0) note('The known projects have no worktrees. `muster project add` adds one.');

    const proceed = ready.length > 0 && !flags['dry-run'] && (flags.yes || (await agreed(ready)));
    let failed = false;
    for (const plan of proceed ? ready : []) {
      try {
        const { path, seal } = plan;
        const { warnings } = await bus.call(
          'workspaces.clean',
          { path, seal, named, env: request.env },
          WRITE,
        );
        plan.removed = true;
        [`Removed ${plan.name}.`, ...warnings].forEach((line) => note(line));
      } catch (error) {
        failed ||= !isMusterError(error, 'refused');
        Object.assign(plan, { verdict: 'blocked', reasons: [messageOf(error)] });
        note(`muster: ${plan.name} stays. ${messageOf(error)}`);
      }
    }
    if (flags.json) printJson(plans);
    if (refused)
      throw new MusterError(
        'refused',
        plans.map(({ name, reasons }) => `${name} stays. ${reasons.join(' ')}`).join(),
      );
    if (failed) return 1;
    return plans.some(({ verdict }) => verdict === 'blocked') ? 3 : 0;
  },
});
