/** Gemini CLI has no hooks for one launch. On request Muster installs an extension, which also brings its MCP server. */
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { messageOf, MusterError } from '@muster/protocol/errors';
import type { Variables } from '../installed.ts';
import { INTRO, type McpCommand } from '../mcp.ts';

const MANIFEST = 'gemini-extension.json';
const SCRIPT = 'post.sh';
const SERVER_SCRIPT = 'mcp.sh';

export function extensionFolder(env: Variables): string {
  return join(env.GEMINI_CLI_HOME || env.HOME || homedir(), '.gemini', 'extensions', 'muster');
}

export function hasExtension(env: Variables): boolean {
  return [MANIFEST, SCRIPT].every((name) => existsSync(join(extensionFolder(env), name)));
}

/** Changes the extension's folder, unless someone else's extension has that name. */
function change(env: Variables, action: (folder: string) => void): string {
  const folder = extensionFolder(env);
  if (existsSync(join(folder, MANIFEST)) && !hasExtension(env)) {
    throw new MusterError(
      'refused',
      `${folder} holds an extension that Muster did not install. Move it away first.`,
    );
  }
  try {
    action(folder);
    return folder;
  } catch (error) {
    throw new MusterError(
      'failed',
      `Cannot change ${folder} (${messageOf(error).split(',')[0]}). Check its permissions.`,
    );
  }
}

/** It gets its own copies of the scripts, since builds come and go. Gives its folder. */
export function installExtension(
  hooksDir: string,
  { command, args, ...rest }: McpCommand,
  env: Variables,
): string {
  return change(env, (folder) => {
    for (const script of [SCRIPT, SERVER_SCRIPT]) cpSync(join(hooksDir, script), join(folder, script));
    cpSync(join(hooksDir, 'gemini'), folder, { recursive: true });
    writeFileSync(join(folder, 'GEMINI.md'), `${INTRO}\n`);
    const muster = {
      ...rest,
      command: '/bin/sh',
      args: [`\${extensionPath}/${SERVER_SCRIPT}`, command, ...args],
    };
    const manifest = { ...JSON.parse(readFileSync(join(folder, MANIFEST), 'utf8')), mcpServers: { muster } };
    writeFileSync(join(folder, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`);
  });
}

/** Says whether there was one to remove. */
export function removeExtension(env: Variables): boolean {
  const present = hasExtension(env);
  change(env, (folder) => present && rmSync(folder, { recursive: true }));
  return present;
}
