/** The agents that Muster knows: the built-in ones, and what agents.toml adds and changes. */
import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { didYouMean, isErrno, messageOf, MusterError } from '@muster/protocol/errors';
import { printable } from '@muster/protocol/text';
import { readAgentsToml, type Mistake } from './agents-toml.ts';
import { BUILT_IN } from './built-in.ts';
import { Manifest } from './manifest.ts';

/** Hundreds of agents fit. A longer file is something else, and is not read. */
const MAX_FILE_BYTES = 256 << 10;

export interface Problem {
  /** The agent whose entry was left out, or null when the mistake is outside any entry. */
  agent: string | null;
  line: number | null;
  /** One line for a person, with the file and the line in it. */
  message: string;
}

export interface Registry {
  /** A built-in agent whose entry has a mistake is here as it was built, so its sessions keep their status. */
  manifests: Manifest[];
  problems: Problem[];
}

function readEntries(path: string): { manifests: Manifest[]; mistakes: Mistake[] } {
  try {
    if (statSync(path).size > MAX_FILE_BYTES) throw new Error(`it is over ${MAX_FILE_BYTES >> 10} KB`);
    return readAgentsToml(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    const mistake = { agent: null, line: null, reason: `cannot be read: ${messageOf(error)}` };
    return { manifests: [], mistakes: isErrno(error, 'ENOENT') ? [] : [mistake] };
  }
}

let builtIn: Manifest[] | undefined;

/** Never throws, and takes a few milliseconds: load it afresh for each use, and edits apply at once. */
export function loadRegistry(path: string): Registry {
  const { manifests, mistakes } = readEntries(path);
  builtIn ??= BUILT_IN.map((input) => Manifest.parse(input));
  const all = [...builtIn, ...manifests];
  return {
    manifests: [...new Map(all.map((manifest) => [manifest.id, manifest])).values()],
    problems: mistakes.map(({ agent, line, reason }) => ({
      agent,
      line,
      message: printable(`${path}${line === null ? '' : `:${line}`}: ${reason}`),
    })),
  };
}

/** The agent to launch. One whose entry has a mistake is refused, since the entry may be what restricts it. */
export function findAgent({ manifests, problems }: Registry, typed: string): Manifest {
  const id = typed.toLowerCase();
  const own = problems.find(({ agent }) => agent?.toLowerCase() === id);
  const manifest = manifests.find((candidate) => candidate.id === id);
  if (manifest && !own) return manifest;
  if (own) throw new MusterError('failed', `${own.message} Fix that to run ${id}.`);

  const ids = manifests.map((known) => known.id);
  const next =
    didYouMean(id, ids) ||
    (problems[0] && ` It may be lost to this mistake: ${problems[0].message}`) ||
    ' `muster agents` lists them. For any other command, put -- before it.';
  throw new MusterError('not-found', `There is no agent "${printable(typed)}".${next}`);
}

const INTERPRETER = /^(node(js)?|bun|python[\d.]*|(ba|da|z)?sh)$/i;

function programName(path: string): string {
  // An installed package's `gemini.js` is Gemini. Someone's own `pi.js` is not Pi.
  return basename(path).replace(path.includes('/node_modules/') ? /\.(exe|[cm]?js)$/ : /\.exe$/, '');
}

/** The agent that a command line runs, be it `claude --resume` or `node /usr/bin/gemini`. */
export function recognise(
  manifests: readonly Manifest[],
  commandLine: readonly string[],
): Manifest | undefined {
  const [program = '', ...args] = commandLine;
  const script = args.find((arg) => !arg.startsWith('-')) ?? '';
  const name = programName(INTERPRETER.test(basename(program)) ? script : program);
  return manifests.find(({ processes, command }) => (processes ?? command.map(programName)).includes(name));
}
