/** Turns a request into a queued task, or says why not. */
import { relative } from 'node:path';
import { callingAgent } from '@muster/agents/caller';
import { checkArguments, modelArguments } from '@muster/agents/headless/arguments';
import { listedVariables } from '@muster/agents/headless/login';
import { itemsIn, toMilliseconds } from '@muster/config/setting-types';
import type { Input } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import { newId } from '@muster/protocol/ids';
import { printable } from '@muster/protocol/text';
import { writeJson } from '@muster/store/json';
import { canonical } from '@muster/system/paths';
import type { Ready } from './agents.ts';
import { metersFor, refusalOf } from './budgets/meters.ts';
import { LAUNCH, type Launch, type Origin, SITE } from './job.ts';
import { type TaskRecord, told } from './ledger.ts';
import { placesOf } from './places.ts';
import { preamble } from './preamble.ts';
import { removeAll } from './remove.ts';
import { type Checkout, findCheckout, snapshot } from './repository/snapshot.ts';
import { whyNoSandbox } from './sandbox/available.ts';
import { planWalls } from './sandbox/walls.ts';
import type { Scope } from './scope.ts';
import { isBlocked, resolveTarget } from './targets.ts';

type Request = Input<'tasks.run'>;

interface Plan {
  agent: Ready;
  checkout: Checkout;
  model: string | undefined;
  args: string[];
  session: string | null;
  timeoutMs: number;
  /** Throws unless the budgets and the queue have room at this moment. */
  check(): void;
}

const MAX_TITLE = 200;
const PROXY = ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY'].flatMap((name) => [name, name.toLowerCase()]);

async function callerOf(
  { context }: Scope,
  request: Request,
  env: Record<string, string>,
): Promise<{ session: string | null; agent?: string }> {
  const id = request.session ?? env.MUSTER_SESSION;
  const session = id
    ? await context.bus.call('sessions.find', { session: id }).catch(() => undefined)
    : undefined;
  return { session: session?.id ?? null, agent: request.callerAgent ?? session?.agent ?? callingAgent(env) };
}

async function plan(scope: Scope, request: Request): Promise<Plan> {
  const { context, agents, ledger } = scope;
  const env = await agents.environment(request.env);
  const { settings } = scope.books();
  const caller = await callerOf(scope, request, env);
  if (request.force && caller.agent)
    throw new MusterError(
      'refused',
      'An agent cannot pass a budget with --force. Ask the user to run the command.',
    );
  const { candidates, model: aliased } = resolveTarget(
    request.target,
    agents.survey(env, settings),
    settings,
    caller.agent,
  );
  const [noSandbox, checkout, windows] = await Promise.all([
    whyNoSandbox(context.home, env.PATH),
    findCheckout(context.home, request.cwd, env),
    agents.windows(candidates),
  ]);
  if (noSandbox) throw new MusterError('refused', noSandbox);

  const refusal = ({ id }: Ready): string | null =>
    request.force ? null : refusalOf(metersFor(scope.books(), id, checkout.project, windows.get(id)));
  const agent = (candidates.find((each) => !refusal(each)) ?? candidates[0]) as Ready;
  const { args, model: passed } = checkArguments(agent.rules, request.args);
  const model = passed ?? request.model ?? aliased;
  if (model && isBlocked(model, settings))
    throw new MusterError(
      'refused',
      `The model ${printable(model)} is in the setting tasks.blocked-models. Choose another.`,
    );

  const check = (): void => {
    const reason = refusal(agent);
    if (reason) throw new MusterError('refused', reason);
    if (ledger.active().filter(({ state }) => state === 'queued').length >= settings['tasks.queue'])
      throw new MusterError(
        'refused',
        `The queue is full at ${settings['tasks.queue']} (tasks.queue). Wait for a task to end.`,
      );
  };
  const timeoutMs = request.timeoutMs ?? Math.max(1000, toMilliseconds(settings['tasks.timeout']));
  return {
    agent,
    checkout,
    model,
    args: [...modelArguments(agent.rules, model), ...args],
    session: caller.session,
    timeoutMs,
    check,
  };
}

/** Writes all that a worker needs, so that the task can wait out a restart of the service. */
async function writeJob(
  scope: Scope,
  id: string,
  request: Request,
  { agent, checkout, args, timeoutMs }: Plan,
  origin: Origin | null,
): Promise<void> {
  const { home } = scope.context;
  const { settings } = scope.books();
  const { manifest, rules, login, program } = agent;
  const { env, ...walls } = planWalls({
    home,
    settings,
    env: agent.env,
    program,
    checkouts: checkout.all,
  });
  const registries = request.network ? itemsIn(settings['sandbox.registries']) : [];
  const folder = relative(checkout.root, canonical(request.cwd));
  const launch: Launch = {
    command: [program, ...rules.args, ...args],
    prompt: `${preamble({ ...request, registries, timeoutMs, folder })}\n\n${request.prompt}`,
    env: { ...env, ...login.env, TERM: 'dumb', NODE_USE_ENV_PROXY: '1', ...rules.env, MUSTER_TASK: id },
    files: login.files,
    hosts: [...login.hosts, ...registries],
    proxy: listedVariables(agent.env, PROXY),
    events: rules.events,
    // OpenCode's comes from a plugin that a task does not have, and it prints its tokens as it goes.
    transcript: manifest.transcript === 'opencode' ? undefined : manifest.transcript,
    readOnly: request.readOnly,
    timeoutMs,
  };
  const places = placesOf(home, id);
  await Promise.all([
    writeJson(places.site, SITE, { ...walls, origin }),
    writeJson(places.launch, LAUNCH, launch),
    scope.ledger.saveContent(id, { prompt: request.prompt }),
  ]);
}

export async function admit(scope: Scope, request: Request): Promise<TaskRecord> {
  const { context, ledger } = scope;
  const planned = await plan(scope, request);
  const { agent, checkout, check } = planned;
  check();
  const origin = request.promptOnly
    ? null
    : { gitDir: checkout.gitDir, base: await snapshot(checkout, agent.env) };
  const id = newId();
  const record: TaskRecord = {
    id,
    agent: agent.id,
    model: planned.model ?? null,
    title: printable(request.prompt.trim().slice(0, MAX_TITLE)).toWellFormed(),
    project: checkout.project,
    root: checkout.root,
    session: planned.session,
    state: 'queued',
    error: null,
    created: new Date().toISOString(),
    started: null,
    ended: null,
    timeoutMs: planned.timeoutMs,
    network: request.network,
    readOnly: request.readOnly,
    tokens: { input: 0, cached: 0, output: 0 },
    progress: { steps: 0, commands: 0, edits: 0, last: null, quiet: false },
    work: null,
    origin,
    forced: request.force,
    stranded: false,
    closed: null,
    expired: false,
  };
  try {
    await writeJob(scope, id, request, planned, origin);
    // Nothing is awaited between this check and the record, so requests that come together cannot all pass.
    check();
    await ledger.add(record);
  } catch (error) {
    const { work, content } = placesOf(context.home, id);
    await Promise.all([ledger.remove(record), removeAll(work, content)]);
    throw error;
  }
  context.emit('task.queued', told(record));
  return record;
}
