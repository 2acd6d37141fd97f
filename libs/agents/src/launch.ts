/** Turns a manifest and what the user asked for into a command line. */
import { randomUUID } from 'node:crypto';
import { didYouMean, MusterError } from '@muster/protocol/errors';
import { printable } from '@muster/protocol/text';
import { giveBrief } from './brief.ts';
import { injectHooks } from './hooks/inject.ts';
import { findProgram, type Variables } from './installed.ts';
import type { Manifest, Mode } from './manifest.ts';
import { injectMcp, type McpCommand } from './mcp.ts';
import { withoutOnce } from './once.ts';
import { trustArgs } from './trust.ts';

/** Linux refuses an argument or a variable of 128 KB. A prompt near that is typed instead. */
const MAX_ARGUMENT_BYTES = 100_000;

/** Feeds `$1` to the rest as standard input, and leaves no shell between the terminal and the agent. */
const WITH_STDIN = 'prompt=$1; shift; exec "$@" <<EOF\n$prompt\nEOF';

export interface LaunchRequest {
  prompt?: string | undefined;
  mode?: string | undefined;
  /** The user's own arguments for the agent. */
  args: readonly string[];
  /** The conversation to reopen. */
  resume?: string | undefined;
  /** Opens the agent's own list of conversations. */
  picker?: boolean | undefined;
  /** What the user tells every agent of the project. */
  brief?: string | null;
  /** Muster's MCP server, if the agent is to have it. */
  mcp?: McpCommand | undefined;
  cwd: string;
  /** The same folder in the main checkout, when `cwd` is in a worktree. */
  twin?: string | null;
  /** The environment that the session will have. */
  env: Variables;
  /** The build's `hooks` folder. */
  hooksDir: string;
  /** For what is slow to find out. It is made when needed, and can be deleted at any time. */
  cacheDir: string;
}

export interface LaunchPlan {
  command: string[];
  /** Variables to add to the session's. */
  env: Record<string, string>;
  /** A first prompt that the caller must type, once the agent is ready. */
  typePrompt?: string;
  /** The conversation that it will be in, if that is known beforehand. */
  conversation?: string | undefined;
}

function fill(template: readonly string[], slot: string, value: string): string[] {
  return template.map((arg) => arg.split(slot).join(value));
}

function modeOf({ label, modes }: Manifest, name: string | undefined): Omit<Mode, 'summary'> {
  if (name === undefined) return { args: [], env: {} };
  const [, mode] = Object.entries(modes).find(([known]) => known === name.toLowerCase()) ?? [];
  if (mode) return mode;
  const names = Object.keys(modes);
  const next = names.length > 0 ? `Its modes are ${names.join(', ')}.` : 'Add one in agents.toml.';
  throw new MusterError(
    'usage',
    `${label} has no mode "${printable(name)}".${didYouMean(name, names)} ${next}`,
  );
}

function resumeArgs({ label, resume }: Manifest, id: string): string[] {
  if (!resume)
    throw new MusterError('refused', `Muster cannot resume ${label}. Set "resume" in agents.toml.`);
  // The id came from a hook, and must not turn into a flag.
  if (!/^[^-]/.test(id)) {
    throw new MusterError('refused', `"${printable(id)}" is no conversation id. Start a new session.`);
  }
  return fill(resume, '{id}', id);
}

function opening(
  manifest: Manifest,
  { resume, picker, args }: LaunchRequest,
): { args: string[]; id?: string } {
  if (resume !== undefined) return { args: resumeArgs(manifest, resume), id: resume };
  if (picker) return { args: manifest.picker ?? [] };
  const mayChoose =
    withoutOnce([...manifest.args, ...args], manifest.once).length < manifest.args.length + args.length;
  if (!manifest.begin || mayChoose) return { args: [] };
  const id = randomUUID();
  return { args: fill(manifest.begin, '{id}', id), id };
}

/** A space keeps a prompt such as `--help` from being read as a flag, or `logout` as a subcommand. */
function promptArgs(template: readonly string[], prompt: string): string[] {
  if (!template.includes('{prompt}')) return fill(template, '{prompt}', prompt);
  if (prompt.startsWith('-') && !template.includes('--')) return fill(template, '{prompt}', ` ${prompt}`);
  return fill(template, '{prompt}', /^[a-z][\w-]*$/.test(prompt) ? `${prompt} ` : prompt);
}

function withPrompt({ command, env }: LaunchPlan, route: Manifest['prompt'], prompt: string): LaunchPlan {
  if (route === 'typed' || Buffer.byteLength(prompt) > MAX_ARGUMENT_BYTES) {
    return { command, env, typePrompt: prompt };
  }
  if (route === 'stdin') return { command: ['/bin/sh', '-c', WITH_STDIN, 'sh', prompt, ...command], env };
  if (Array.isArray(route)) return { command: [...command, ...promptArgs(route, prompt)], env };
  return { command, env: { ...env, [route.variable]: prompt } };
}

export async function planLaunch(manifest: Manifest, request: LaunchRequest): Promise<LaunchPlan> {
  const mode = modeOf(manifest, request.mode);
  const conversation = opening(manifest, request);
  const own = { ...manifest.env, ...mode.env };
  const env = { ...request.env, ...own };

  const program = findProgram(manifest, env);
  if (program === undefined) {
    const { id, command, install } = manifest;
    const how = install === undefined ? '' : ` (${install})`;
    const next = `Install it${how}, or set "command" under [${id}] in agents.toml.`;
    throw new MusterError(
      'not-found',
      `${printable(command.join(' or '))} is not installed, or not on PATH. ${next}`,
    );
  }

  const start = [program, ...manifest.args];
  const hooks = await injectHooks(manifest, { ...request, start, env });
  const briefing = giveBrief(manifest, { ...request, env });
  const mcp = injectMcp(manifest, request.mcp, { ...env, ...hooks.env });
  const added = [...hooks.args, ...mcp.args, ...briefing.args, ...trustArgs(manifest, { ...request, env })];
  const plan = {
    command: [...start, ...conversation.args, ...added, ...mode.args, ...request.args],
    env: { ...own, ...hooks.env, ...mcp.env, ...briefing.env },
  };
  const prompted = briefing.prompt?.trim() ? withPrompt(plan, manifest.prompt, briefing.prompt) : plan;
  return { ...prompted, conversation: conversation.id };
}
