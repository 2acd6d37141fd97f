/** The least of the user's set-up that lets one agent reach its model. */
import { homedir } from 'node:os';
import { join } from 'node:path';
import { MusterError } from '@muster/protocol/errors';
import { readText } from '@muster/store/json';
import * as toml from 'smol-toml';
import type { HeadlessRules, LoginFile } from './rules.ts';

type Env = Record<string, string>;
type Table = Record<string, unknown>;

export interface Login {
  env: Env;
  /** By their paths below the task's home. */
  files: Record<string, string>;
  /** Its maker's, and those of the addresses that the user gave it. */
  hosts: string[];
  billedByCall: boolean;
}

/** Strings are matched so that what looks like a comment inside one stays. */
const JSON_EXTRAS = /("(?:[^"\\]|\\.)*")|\/\/.*|\/\*[^]*?\*\//g;
const TRAILING_COMMAS = /("(?:[^"\\]|\\.)*")|,(?=\s*[}\]])/g;

/** How an agent's settings name an address, and the variable that holds a key. */
const ADDRESS = /base_?url"?\s*[=:]\s*"(https?:[^"]+)"/gi;
const KEY_VARIABLE = /(?<=env_key = ")\w+|(?<=\{env:)\w+/g;

/** Whether a name is on a list in which `*` stands for any text. */
export function isListed(name: string, patterns: readonly string[]): boolean {
  const source = (pattern: string): string => pattern.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*');
  return patterns.some((pattern) => new RegExp(`^${source(pattern)}$`).test(name));
}

export function listedVariables(env: Env, patterns: readonly string[]): Env {
  return Object.fromEntries(Object.entries(env).filter(([name]) => isListed(name, patterns)));
}

function pick(table: Table, keys: string[]): Table {
  const kept = Object.entries(table).flatMap(([name, value]) => {
    if (keys.includes(name)) return [[name, value]];
    const inner = keys.filter((key) => key.startsWith(`${name}.`)).map((key) => key.slice(name.length + 1));
    return inner.length > 0 ? [[name, pick(Object(value) as Table, inner)]] : [];
  });
  return Object.fromEntries(kept) as Table;
}

function readFile({ path, moved, keys }: LoginFile, env: Env): string | undefined {
  const folder = moved && env[moved[0]];
  const source = folder ? join(folder, moved[1]) : join(env.HOME || homedir(), path);
  const text = readText(source);
  if (!text?.trim() || !keys) return text?.trim() ? text : undefined;
  try {
    if (path.endsWith('.toml')) return toml.stringify(pick(toml.parse(text), keys));
    const plain = text.replace(JSON_EXTRAS, '$1').replace(TRAILING_COMMAS, '$1');
    return JSON.stringify(pick(JSON.parse(plain) as Table, keys));
  } catch {
    // The parser's own message would quote the file, which may hold a key.
    throw new MusterError('failed', `${source} has a syntax error, and a task needs it. Mend it first.`);
  }
}

export function readLogin(rules: HeadlessRules, caller: Env): Login {
  const found = rules.files.flatMap((file) => {
    const text = readFile(file, caller);
    return text === undefined ? [] : { ...file, text };
  });
  const settings = found.flatMap(({ keys, text }) => (keys ? text : [])).join('\n');
  const env = listedVariables(caller, [...rules.variables, ...(settings.match(KEY_VARIABLE) ?? [])]);
  const addresses = [
    ...Object.values(listedVariables(env, ['*_BASE_URL'])),
    ...Array.from(settings.matchAll(ADDRESS), ([, address = '']) => address),
  ];
  const own = addresses.filter((address) => URL.canParse(address)).map((address) => new URL(address).host);
  const subscribed = found.some(
    ({ subscription, text }) => subscription !== undefined && text.includes(subscription),
  );
  return {
    env,
    files: { ...rules.extras, ...Object.fromEntries(found.map(({ path, text }) => [path, text])) },
    hosts: [...new Set([...own, ...rules.hosts])],
    billedByCall: !subscribed || rules.billed.some((name) => env[name]),
  };
}
