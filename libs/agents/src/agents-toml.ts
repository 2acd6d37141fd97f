/** Reads agents.toml: one table for each agent. A mistake costs the agent that it is in, and no other. */
import { didYouMean } from '@muster/protocol/errors';
import { parse, TomlError } from 'smol-toml';
import type * as z from 'zod';
import { BUILT_IN } from './built-in.ts';
import { Manifest, type ManifestInput } from './manifest.ts';
import { keysOfLines, lineOf } from './toml-lines.ts';

export interface Mistake {
  agent: string | null;
  line: number | null;
  reason: string;
}

type Table = Record<string, unknown>;
type Keys = ReturnType<typeof keysOfLines>;
type Flaw = { path: PropertyKey[]; reason: string };

/** Each syntax error costs another parse. A file with more of them is not TOML at all. */
const MAX_SYNTAX_ERRORS = 20;

/** What comes along from a web page or a word processor, and is hard to see. */
const PASTED = /[\u00a0‘’“”]/;

const KEYS = [...Object.keys(Manifest.shape), 'extends'];

function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The line that the parser names is where it gave up. An unclosed list starts in the entry before. */
function firstBrokenLine(lines: readonly string[], keys: Keys, named: number): number {
  const start = lineOf(keys, keys[named - 1]?.slice(0, 1) ?? []);
  try {
    parse(lines.slice(0, start - 1).join('\n'));
    return named;
  } catch {
    return keys.findLastIndex((key, index) => index < start - 1 && key.length > 1) + 1 || named;
  }
}

/** Parses what it can, by blanking each entry that has a syntax error. */
function parseAround(lines: readonly string[], keys: Keys, mistakes: Mistake[]): Table {
  if (mistakes.length >= MAX_SYNTAX_ERRORS) return {};
  try {
    return parse(lines.join('\n'));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const line = firstBrokenLine(lines, keys, error.line);
    const [agent] = keys[line - 1] ?? [];
    const hint = PASTED.test(lines[line - 1] ?? '') ? ' Retype its curly quotes or no-break spaces.' : '';
    const reason = `${error.message.replace(/^Invalid TOML document: |\n.*/gs, '')}.${hint}`;
    mistakes.push({ agent: agent === undefined ? null : String(agent), line, reason });
    const rest = lines.map((text, index) => (keys[index]?.[0] === agent ? '' : text));
    return parseAround(rest, keys, mistakes);
  }
}

/** What an entry starts from: the built-in agent that it changes or extends, or else nothing much. */
function baseOf(id: string, parent: unknown): ManifestInput | undefined {
  const builtIn = BUILT_IN.find((manifest) => manifest.id === (parent ?? id));
  if (parent === undefined) return builtIn ?? { id, label: id, command: id, status: {} };
  return builtIn && { ...builtIn, label: id, processes: undefined };
}

/** Tables are merged one level deep, so that a variable or a mode can be added. The rest is replaced. */
function merge(base: Table, entry: Table): Table {
  const changed = Object.entries(entry).map(([key, value]) => {
    const old = base[key];
    return [key, isTable(old) && isTable(value) ? { ...old, ...value } : value];
  });
  return { ...base, ...Object.fromEntries(changed) };
}

function flawOf(issue: z.core.$ZodIssue): Flaw {
  if (issue.code !== 'unrecognized_keys') return { path: issue.path, reason: `${issue.message}.` };
  const [key = ''] = issue.keys;
  const hint = issue.path.length === 0 ? didYouMean(key, KEYS) : '';
  return { path: [...issue.path, key], reason: `no such key.${hint}` };
}

function readEntry(id: string, entry: unknown): Manifest | Flaw[] {
  if (!isTable(entry))
    return [{ path: [], reason: 'each agent is one table, under a heading like [myagent].' }];
  const { extends: parent, ...own } = entry;
  const base = baseOf(id, parent);
  if (!base) {
    const ids = BUILT_IN.map((manifest) => manifest.id);
    return [{ path: ['extends'], reason: `must name a built-in agent.${didYouMean(String(parent), ids)}` }];
  }
  const parsed = Manifest.safeParse({ ...merge(base, own), id });
  return parsed.data ?? parsed.error.issues.map(flawOf);
}

export function readAgentsToml(text: string): { manifests: Manifest[]; mistakes: Mistake[] } {
  const lines = text.split(/\r?\n/);
  const keys = keysOfLines(lines);
  const manifests: Manifest[] = [];
  const mistakes: Mistake[] = [];
  for (const [agent, entry] of Object.entries(parseAround(lines, keys, mistakes))) {
    const read = readEntry(agent.toLowerCase(), entry);
    if (!Array.isArray(read)) manifests.push(read);
    else {
      for (const { path, reason } of read) {
        const whole = [agent, ...path];
        mistakes.push({ agent, line: lineOf(keys, whole), reason: `${whole.join('.')}: ${reason}` });
      }
    }
  }
  return { manifests, mistakes: mistakes.toSorted((a, b) => Number(a.line) - Number(b.line)) };
}
