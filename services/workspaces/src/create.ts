import { basename, join, relative } from 'node:path';
import type { Input, Output } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import { withoutAttachments } from '@muster/protocol/quoting';
import type { Session } from '@muster/protocol/sessions';
import { canonical, isWithin } from '@muster/system/paths';
import { type AgentProgram, chooseAgent, launchIn } from './agents.ts';
import { readingOrder, writeHandover } from './handover-file.ts';
import { measureNew } from './github.ts';
import { WRITE } from './measure.ts';
import { CHILD_GUIDE, type Missions } from './missions/missions.ts';
import { assertFree, firstFree, nameFrom, suggestBranch, titleOf } from './naming.ts';
import { type Origin, withOrigin } from './origin.ts';
import { freePorts } from './ports.ts';
import { adopt, isFolder, place, projectFile } from './projects.ts';
import { newRecord, NO_GIT, type WorkspaceRecord } from './records.ts';
import type { Scope } from './registry.ts';
import { repositorySetup, runSetup } from './setup.ts';
import { findTemplate, readTemplates } from './templates.ts';

type Request = Input<'workspaces.create'>;

/** The branch may lack the folder, or have a link there that leads out of the worktree. */
function startingFolder(root: string, subfolder: string, warnings: string[]): string {
  const folder = canonical(join(root, subfolder));
  if (isFolder(folder) && isWithin(folder, root)) return folder;
  warnings.push(`The branch has no folder ${subfolder}, so work starts at its top.`);
  return root;
}

function setupScript({ registry }: Scope, record: WorkspaceRecord, warnings: string[]): string | null {
  const project = registry.projectOf(record);
  const own = repositorySetup(project, record.path);
  if (!own) return project.setup;
  if (own.approved) return own.text;
  warnings.push(
    `${own.path} was not run: its text is not approved. \`muster project approve\` there shows it.`,
  );
  return null;
}

async function start(
  scope: Scope,
  record: WorkspaceRecord,
  request: Request,
  program: AgentProgram | null,
  warnings: string[],
): Promise<Session | null> {
  const { id, name } = record;
  const agent = async (): Promise<Session | null> =>
    program && launchIn(scope, record, { program, id, name }, request);
  const script = setupScript(scope, record, warnings);
  return script ? runSetup(scope, record, script, request, agent) : agent();
}

async function make(
  scope: Scope,
  missions: Missions,
  request: Request,
  origin: Origin,
): Promise<Output<'workspaces.create'>> {
  const { bus, registry } = scope;
  const { workspaces, projects } = registry;
  const { description, env } = request;
  const [{ project: found, folder, checkout }, agent] = await Promise.all([
    place(scope, request.project),
    request.start && chooseAgent(scope, request.start, request, origin.parent),
  ]);
  if (!checkout)
    throw new MusterError(
      'not-found',
      `${folder} is not in a git repository. Go to one, or name a --project.`,
    );
  if (request.name) assertFree('workspace', request.name, workspaces.all());
  const template =
    request.template && findTemplate(readTemplates(projectFile(scope, found, 'templates')), request.template);

  const wanted = {
    branch: request.branch ?? suggestBranch(description, request.template),
    suggested: !request.branch,
  };
  const added = await bus.call(
    'git.add',
    { path: folder, ...wanted, base: request.base ?? found.base, env },
    WRITE,
  );
  const { root, branch, head, base, warnings } = added;
  const { id, depth } = origin;
  try {
    const project = await adopt(scope, found);
    const record = await workspaces.save(
      newRecord({
        id,
        name: firstFree(request.name ?? nameFrom(branch), workspaces.all()),
        project: project.id,
        kind: 'worktree',
        path: root,
        cwd: startingFolder(root, project.subfolder ?? relative(checkout.root, folder), warnings),
        purpose: description,
        base,
        depth,
        ports: freePorts(workspaces.all()),
        git: { ...NO_GIT, branch, head, base },
      }),
    );
    if (request.mission) await missions.open(id, request.sender);
    const file = await writeHandover(scope, record, [
      [origin.parent ? 'The task, as another agent wrote it' : 'The task', description],
      ['How to go about it', template && template.text],
      ['Your mission', request.mission && CHILD_GUIDE],
    ]);
    // The task is not first: an agent takes a prompt that starts with "!" or "/" as a command.
    // It is one line, since an agent that takes no pastes can be typed no more.
    const title = origin.parent ? withoutAttachments(titleOf(description)) : titleOf(description);
    const prompt = `Your task: "${title}". ${readingOrder(basename(file))}`;
    const session = await start(scope, record, request, agent && { ...agent, prompt }, warnings);
    registry.announce('opened', record);
    measureNew(scope, id, request.env);
    return { workspace: registry.describe(record), session, warnings };
  } catch (error) {
    // A launch that timed out may have started the agent all the same, and then the worktree is its own.
    if (registry.sessionsOf(id).some(({ pid }) => pid)) throw error;
    await Promise.all([workspaces.remove(id), missions.remove(id)]);
    const unused = !workspaces.all().some(({ project }) => project === found.id);
    if (unused && projects.get(found.id) !== found) await projects.remove(found.id);
    await Promise.all([bus.call('git.undo', { path: root }, WRITE), registry.stand()]);
    throw error;
  }
}

export function create(
  scope: Scope,
  missions: Missions,
  request: Request,
): Promise<Output<'workspaces.create'>> {
  if (request.mission && !request.start)
    throw new MusterError('usage', 'A mission needs an agent. Start one, or do without the mission.');
  return withOrigin(scope, request, (origin) => make(scope, missions, request, origin));
}
