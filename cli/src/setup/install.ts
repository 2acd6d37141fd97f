/** What Muster can add to the user's own configuration of their agents. None of it is needed inside Muster. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { extensionFolder, installExtension } from '@muster/agents/hooks/gemini';
import { claudeFolder } from '@muster/agents/transcripts/claude';
import { ownBuild } from '@muster/config/builds';
import type { Home } from '@muster/config/home';
import { shellLine } from '@muster/protocol/text';
import { note } from '../output/print.ts';
import { shortPath } from '../output/session.ts';
import { allSkills } from '../skills.ts';
import { add, type Change, willMake } from './ledger.ts';
import { type McpClient, musterCommand, serverEntry } from './program.ts';
import { HEADLESS } from './raw-runs.ts';

const { env } = process;

async function apply(home: Home, what: string, change: Change): Promise<void> {
  const file = shortPath(change.file);
  const said = {
    added: `Added ${what} to ${file}.`,
    present: `${file} has ${what} already.`,
    theirs: `${file} has a "muster" entry that Muster did not write, which stays.`,
  };
  note(said[await add(home, change)]);
}

export async function installGemini(home: Home): Promise<void> {
  await willMake(home, extensionFolder(env));
  const folder = installExtension(join(ownBuild().folder, 'hooks'), serverEntry(home), env);
  note(`Installed ${folder}. Gemini sessions that start from now on use it.`);
}

function serverIn(client: Exclude<McpClient, 'gemini'>, home: Home): Omit<Change, 'part'> {
  const value = serverEntry(home);
  const usual = { format: 'json' as const, keys: ['mcpServers', 'muster'], value };
  switch (client) {
    case 'claude':
      return { ...usual, file: join(env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json') };
    case 'cursor':
      return { ...usual, file: join(homedir(), '.cursor', 'mcp.json') };
    case 'codex': {
      const file = join(env.CODEX_HOME || join(homedir(), '.codex'), 'config.toml');
      return { format: 'toml', file, keys: ['mcp_servers', 'muster'], value };
    }
    case 'opencode': {
      const plain = join(env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'opencode', 'opencode.json');
      const local = {
        type: 'local',
        command: [value.command, ...value.args],
        ...(value.env && { environment: value.env }),
      };
      return {
        format: 'jsonc',
        file: existsSync(`${plain}c`) ? `${plain}c` : plain,
        keys: ['mcp', 'muster'],
        value: local,
      };
    }
  }
}

export function installServer(home: Home, client: McpClient): Promise<void> {
  if (client === 'gemini') return installGemini(home);
  return apply(home, "Muster's MCP server", { part: 'mcp', ...serverIn(client, home) });
}

/** Claude Code reads the first folder, and Codex, Gemini CLI and OpenCode the second. */
export async function installSkills(home: Home): Promise<void> {
  for (const folder of [join(claudeFolder(env), 'skills'), join(homedir(), '.agents', 'skills')]) {
    for (const { name, text } of allSkills()) {
      const file = join(folder, name, 'SKILL.md');
      if ((await add(home, { part: 'skills', format: 'page', file, keys: [], value: text })) === 'theirs')
        note(`${shortPath(file)} is not as Muster wrote it, and stays.`);
    }
    note(`The skills are in ${shortPath(folder)}.`);
  }
}

/** It starts Node only for a command that names an agent, and never fails, even once Muster is gone. */
export function installHook(home: Home): Promise<void> {
  const names = Object.keys(HEADLESS).map((name) => `*'${name} '*`);
  const command = `p=$(cat); case $p in ${names.join('|')}) printf %s "$p" | ${shellLine(musterCommand())} hook check 2>/dev/null;; esac; exit 0`;
  return apply(home, "Muster's hook", {
    part: 'hook',
    format: 'json',
    file: join(claudeFolder(env), 'settings.json'),
    keys: ['hooks', 'PreToolUse'],
    list: true,
    value: { matcher: 'Bash', hooks: [{ type: 'command', command }] },
  });
}
