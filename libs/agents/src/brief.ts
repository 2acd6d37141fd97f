/** Gives an agent its project's brief for one launch, beside the instructions that it already has. */
import { homedir } from 'node:os';
import { join } from 'node:path';
import { readText } from '@muster/store/json';
import { parse } from 'smol-toml';
import type { Variables } from './installed.ts';
import type { Manifest } from './manifest.ts';

interface Briefing {
  args: string[];
  env: Record<string, string>;
  prompt: string | undefined;
}

const HEADING = "The user's standing brief for this project:";

/** Codex's flag takes the place of the setting, so the setting's text goes along. */
function codexInstructions(text: string, env: Variables): string {
  const file = join(env.CODEX_HOME || join(env.HOME || homedir(), '.codex'), 'config.toml');
  let own: unknown;
  try {
    own = parse(readText(file) ?? '').developer_instructions;
  } catch {
    // Codex will say what is wrong with its file.
  }
  return `developer_instructions=${JSON.stringify(own ? `${own}\n\n${text}` : text)}`;
}

export function giveBrief(
  { brief: route }: Manifest,
  { brief, prompt, env }: { brief?: string | null; prompt?: string; env: Variables },
): Briefing {
  const plain = { args: [], env: {}, prompt };
  if (!brief) return plain;
  const text = `${HEADING}\n\n${brief}`;
  if (route === 'codex') return { ...plain, args: ['-c', codexInstructions(text, env)] };
  if (Array.isArray(route)) return { ...plain, args: route.map((arg) => arg.split('{brief}').join(text)) };
  if (route !== 'prompt') return { ...plain, env: { [route.variable]: text } };
  // After a slash or a bang it would be read as part of a command.
  return /^\s*[^\s/!]/.test(prompt ?? '') ? { ...plain, prompt: `${prompt}\n\n${text}` } : plain;
}
