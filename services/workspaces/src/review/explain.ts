/** Has a task explain a branch, once the user knows what goes where. */
import { callingAgent } from '@muster/agents/caller';
import type { Input, Output } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import { READ } from '@muster/protocol/patience';
import { Explanation } from '@muster/protocol/review';
import type { Target } from '@muster/protocol/tasks';
import { printable } from '@muster/protocol/text';
import { defineFormat } from '@muster/store/format';
import { readJson, writeJson } from '@muster/store/json';
import * as z from 'zod';
import type { Scope } from '../registry.ts';
import { briefingOf } from './briefing.ts';
import { review } from './review.ts';

type Request = Input<'workspaces.explain'>;

/** Each project, with an agent and the hosts that the user has let its code go to. */
const AGREED = defineFormat(z.object({ routes: z.array(z.string()) }));
const MAX_ROUTES = 1000;

async function chooseAgent(
  { bus, settings }: Scope,
  { agent, path, env }: Request,
): Promise<Target & { model?: string }> {
  const { targets, aliases, unavailable, noSandbox } = await bus.call(
    'tasks.targets',
    { env, cwd: path },
    READ,
  );
  if (noSandbox) throw new MusterError('refused', noSandbox);
  const [typed = '', model] = (agent ?? settings()['review.agent']).split(' ');
  const alias = aliases.find(({ name }) => name === typed.toLowerCase());
  const name = alias?.target ?? typed.toLowerCase();
  const fitting = targets.filter(({ id }) =>
    name === 'other' ? id !== callingAgent(env ?? {}) : !name || id === name,
  );
  const target = fitting.find(({ refusal }) => !refusal) ?? fitting[0];
  if (target?.refusal) throw new MusterError('refused', target.refusal);
  if (target) return { ...target, model: model ?? alias?.model ?? undefined };
  const reason = unavailable.find(({ id }) => id === name)?.reason;
  throw new MusterError(
    'not-found',
    reason ??
      `No agent${name && ` "${printable(name)}"`} can take a task. \`muster task targets\` lists those that can.`,
  );
}

export async function explain(scope: Scope, request: Request): Promise<Output<'workspaces.explain'>> {
  const { bus, home } = scope;
  const { path, env } = request;
  const [found, target, checkout] = await Promise.all([
    review(scope, { ...request, hunks: true }),
    chooseAgent(scope, request),
    bus.call('git.locate', { path }, READ),
  ]);
  const { prompt, shown, withheld } = briefingOf(found);
  if (shown.length === 0)
    throw new MusterError('failed', 'The branch has no changes that can be shown to an agent.');

  const { id: agent, model, label, hosts, billedByCall } = target;
  const file = home.data('workspaces', 'explain.json');
  const routes = readJson(file, AGREED)?.routes ?? [];
  const route = JSON.stringify([checkout?.main, agent, hosts]);
  const notice = { agent, label, hosts, billedByCall, bytes: Buffer.byteLength(prompt), shown, withheld };
  if (!request.agreed && (billedByCall || !routes.includes(route))) return { ...notice, task: null };
  if (!routes.includes(route))
    await writeJson(file, AGREED, { routes: [...routes, route].slice(-MAX_ROUTES) });
  const job = { target: agent, model, prompt, cwd: path, env, readOnly: true, promptOnly: true };
  return { ...notice, task: (await bus.call('tasks.run', job, { timeoutMs: READ.timeoutMs })).id };
}

/** Models like to put a fence or a greeting around JSON. An answer that holds none is taken for the overview. */
export function readExplanation(answer: string): Explanation {
  const plain = { overview: answer, files: [], claims: [] };
  try {
    return (
      Explanation.safeParse(JSON.parse(answer.slice(answer.indexOf('{'), answer.lastIndexOf('}') + 1)))
        .data ?? plain
    );
  } catch {
    return plain;
  }
}
