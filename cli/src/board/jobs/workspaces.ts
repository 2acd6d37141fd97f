/** The way from a sentence to a merged pull request. */
import type { Bus } from '@muster/bus/client';
import { workspaceItemId } from '@muster/face/sections';
import type { Request } from '@muster/protocol/catalog';
import { isHosted } from '@muster/protocol/hosted';
import { READ } from '@muster/protocol/patience';
import { revealed } from '@muster/protocol/text';
import type { CleanPlan, Workspace } from '@muster/protocol/workspaces';
import { openInBrowser } from '../../browser.ts';
import { askGitHub } from '../../github/ask.ts';
import { handedOff, logLines } from '../../github/wording.ts';
import { terminalSize } from '../../launch-session.ts';
import { reviewLines } from '../../review/lines.ts';
import { callerEnv, WRITE } from '../../workspaces/options.ts';
import { planLines } from '../../workspaces/plan.ts';
import { type Offer, reading } from '../modes/reading.ts';
import { done, failure, type Outcome } from './outcome.ts';

type Creation = {
  do: 'create';
  request: Request<'workspaces.create'>;
  /** The user's word on the repository's set-up script, once they have seen it. */
  setup?: { approve?: string };
};

export type Deed =
  'review' | 'push' | 'logs' | 'fix' | 'address' | 'rerun' | 'merge' | 'survey' | 'archive' | 'seen';

export type WorkspaceErrand =
  | { do: 'wake' }
  | Creation
  | { do: 'clean'; plan: CleanPlan }
  | { do: 'browse'; url: string }
  | { do: 'rename'; workspace: Workspace; name: string }
  | { do: Deed; workspace: Workspace };

const offer = (key: string, does: string, doing: string, errand: WorkspaceErrand): Offer => ({
  key,
  does,
  doing,
  job: { kind: 'workspace', errand },
});

const doneWith = (text: string, warnings: string[], select?: string): Outcome =>
  done([text, ...warnings].join(' '), select);

async function create(bus: Bus, job: Creation): Promise<Outcome> {
  const { request, setup } = job;
  const { project } = request;
  const script = !setup && (await bus.call('workspaces.setup', { project }, READ));
  if (script && !script.approved) {
    const doing = 'Making the workspace';
    const title = `${script.path} runs with your rights in each new worktree`;
    const open = reading(title, script.text.split('\n').map(revealed), 'Run it, now and until it changes?', [
      offer('y', 'run it', doing, { ...job, setup: { approve: script.text } }),
      offer('n', 'go on without', doing, { ...job, setup: {} }),
    ]);
    return { open };
  }
  if (setup?.approve) await bus.call('workspaces.configure', { project, approve: setup.approve });
  const whole = { ...request, env: callerEnv(), size: terminalSize() };
  const { workspace, session, warnings } = await bus.call('workspaces.create', whole, WRITE);
  const select = session?.id ?? workspaceItemId(workspace.id);
  return doneWith(`${workspace.name} is on ${workspace.branch}.`, warnings, select);
}

async function survey(bus: Bus, { id, name }: Workspace): Promise<Outcome> {
  const plans = await bus.call('workspaces.survey', { workspace: id, env: callerEnv() }, WRITE);
  const plan = plans.find(({ verdict }) => verdict === 'ready');
  const lines = plans.flatMap(planLines);
  if (!plan) return { open: reading(`${name} stays`, lines) };
  const remove = offer('y', 'remove', `Removing ${name}`, { do: 'clean', plan });
  return { open: reading(`Clean ${name}`, lines, 'Remove the worktree, with its local branch?', [remove]) };
}

async function doDeed(bus: Bus, deed: Deed, workspace: Workspace): Promise<Outcome> {
  const { id, name, path } = workspace;
  const request = { workspace: id };
  switch (deed) {
    case 'review': {
      const review = await bus.call('workspaces.review', { path, hunks: true, env: callerEnv() }, READ);
      return { open: reading(`Review of ${name}`, reviewLines(review, process.stdout.columns - 4)) };
    }
    case 'push': {
      const { number, existed, warnings } = await askGitHub(bus, 'github.create', request);
      return doneWith(existed ? `Pushed to #${number}.` : `Opened #${number}.`, warnings);
    }
    case 'logs':
      return {
        open: reading(`Failed checks of ${name}`, logLines(await askGitHub(bus, 'github.logs', request))),
      };
    case 'fix':
      return done(handedOff(await askGitHub(bus, 'github.fix', request), 'failed check'));
    case 'address':
      return done(handedOff(await askGitHub(bus, 'github.address', request), 'review comment'));
    case 'rerun':
      return done(`Running again: ${(await askGitHub(bus, 'github.rerun', request)).checks.join(', ')}.`);
    case 'merge': {
      const { number, base } = await askGitHub(bus, 'github.merge', request);
      return done(`Merged #${number} into ${base}. C removes its worktree.`);
    }
    case 'survey':
      return survey(bus, workspace);
    case 'archive':
      await bus.call('workspaces.archive', { ...request, archived: true });
      return done(`Archived ${name}. \`muster workspace reopen\` brings it back.`);
    case 'seen':
      await bus.call('github.seen', { id }, { repeatable: true });
      return {};
  }
}

export async function runWorkspaceErrand(bus: Bus, job: WorkspaceErrand): Promise<Outcome> {
  switch (job.do) {
    // These services fill their views only once they run, and this terminal may hold the token.
    case 'wake':
      if ((await bus.call('workspaces.list', {}, READ)).some(isHosted))
        await askGitHub(bus, 'github.list', {});
      return { learned: {} };
    case 'create':
      return create(bus, job);
    case 'clean': {
      const { path, seal, name } = job.plan;
      const { warnings } = await bus.call(
        'workspaces.clean',
        { path, seal, named: true, env: callerEnv() },
        WRITE,
      );
      return doneWith(`Removed ${name}.`, warnings);
    }
    case 'browse':
      return openInBrowser(job.url)
        ? done(`Opened ${job.url}`)
        : failure(`No browser was found. It is at ${job.url}`);
    case 'rename':
      await bus.call('workspaces.update', { workspace: job.workspace.id, name: job.name });
      return done(`${job.workspace.name} is now ${job.name}.`);
    default:
      return doDeed(bus, job.do, job.workspace);
  }
}
