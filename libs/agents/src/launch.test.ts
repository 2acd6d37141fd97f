import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { versionWarning } from './installed.ts';
import { planLaunch } from './launch.ts';
import { findAgent, loadRegistry } from './registry.ts';

const home = mkdtempSync(join(tmpdir(), 'launch-'));
const bin = join(home, 'bin');
afterAll(() => rmSync(home, { recursive: true }));

mkdirSync(bin);
for (const name of ['claude', 'codex', 'gemini', 'opencode', 'agent', 'pi', 'aider']) {
  writeFileSync(join(bin, name), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
}
writeFileSync(join(bin, 'amp'), '#!/bin/sh\nexec /bin/cat\n', { mode: 0o755 });
writeFileSync(
  join(home, 'agents.toml'),
  '[own]\ncommand = "~/bin/pi"\nprompt.variable = "TASK"\nenv.A = "1"',
);
const registry = loadRegistry(join(home, 'agents.toml'));

function plan(id, { env, ...request } = {}) {
  const place = { cwd: home, hooksDir: '/my build/hooks', cacheDir: join(home, 'cache') };
  return planLaunch(findAgent(registry, id), {
    args: [],
    env: { HOME: home, PATH: bin, ...env },
    ...place,
    ...request,
  });
}

test("the conversation, hooks, mode, the user's arguments and the prompt come in that order", async () => {
  const { command } = await plan('claude', {
    resume: 'c1',
    mode: 'Plan',
    args: ['--add-dir', 'x'],
    prompt: '-h $&',
  });
  expect(command.join('|').replace(/\{"statusLine.*?\|/, '{}|')).toBe(
    `${bin}/claude|--resume|c1|--plugin-dir|/my build/hooks/claude|--settings|{}|--permission-mode|plan|--add-dir|x|--|-h $&`,
  );
});

test.each([
  ['gemini', '--yolo', '--prompt-interactive=--yolo'],
  ['pi', '--help', ' --help'],
  ['cursor', 'logout', 'logout '],
])('for %s the prompt "%s" stays a prompt', async (id, prompt, argument) => {
  expect((await plan(id, { prompt })).command.slice(-1)).toEqual([argument]);
});

test('a prompt on standard input arrives as it was written', async () => {
  const prompt = 'a $(b) `c` \\d "e"\nEOF\nf';
  const [program, ...args] = (await plan('amp', { prompt })).command;
  expect(execFileSync(program, args, { encoding: 'utf8' })).toBe(`${prompt}\n`);
});

test('a prompt can go in a variable, and a command can be a path from the home folder', async () => {
  expect(await plan('own', { prompt: 'go' })).toEqual({
    command: [`${bin}/pi`],
    env: { A: '1', TASK: 'go' },
  });
});

test('a prompt is typed when the agent takes none, or it is too long for an argument', async () => {
  const long = 'é'.repeat(70_000);
  expect(await plan('aider', { prompt: 'go' })).toMatchObject({
    command: [`${bin}/aider`],
    typePrompt: 'go',
  });
  expect(await plan('pi', { prompt: long })).toMatchObject({ command: [`${bin}/pi`], typePrompt: long });
});

test("OpenCode keeps the user's configuration, and gets one copy of the plugin", async () => {
  const theirs = { model: 'm', plugin: ['theirs', 'file:///old/hooks/opencode.mjs'] };
  const { env } = await plan('opencode', { env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(theirs) } });
  const plugin = ['theirs', 'file:///my%20build/hooks/opencode.mjs'];
  expect(JSON.parse(env.OPENCODE_CONFIG_CONTENT)).toEqual({ model: 'm', plugin });

  const commented = await plan('opencode', { env: { OPENCODE_CONFIG_CONTENT: '{ /* mine */ }' } });
  expect(commented.env).not.toHaveProperty('OPENCODE_CONFIG_CONTENT');
});

test('a Codex that cannot give the hashes starts with no hooks, so with no review dialog', async () => {
  expect((await plan('codex')).command).toEqual([`${bin}/codex`]);
});

test('what cannot be launched says why and what to do', async () => {
  await expect(plan('claude', { env: { PATH: '' } })).rejects.toThrow(
    /not installed.*npm install -g.*agents\.toml/,
  );
  await expect(plan('claude', { mode: 'plna' })).rejects.toThrow('Did you mean "plan"? Its modes are ask,');
  await expect(plan('pi', { mode: 'constructor' })).rejects.toMatchObject({ code: 'usage' });
  await expect(plan('own', { resume: 'c1' })).rejects.toThrow('Set "resume" in agents.toml');
  await expect(plan('claude', { resume: '--yolo' })).rejects.toMatchObject({ code: 'refused' });
});

test('a release outside the tested ones gets a warning, compared by number', () => {
  const warnings = ['2.1.99', '2.1.287', '2.1.358', '2.1.1000'].map((one) =>
    versionWarning(findAgent(registry, 'claude'), one),
  );
  expect(warnings).toEqual([
    expect.stringContaining('older'),
    undefined,
    undefined,
    expect.stringContaining('newer'),
  ]);
});
