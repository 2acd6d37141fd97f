import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { statesOf } from '../rig/drive.ts';
import { REPOSITORY } from '../rig/paths.ts';
import { test } from '../rig/test.ts';

const guide = readFileSync(join(REPOSITORY, 'docs/agents.md'), 'utf8');
const blocks = (language) =>
  [...guide.matchAll(new RegExp(`\`\`\`${language}\n([^\`]+)\`\`\``, 'g'))].map(([, text]) => text);

const SCRIBE = `stty -echo; printf 'Task: %s\\nAllow rm draft.md? [y/n] ' "$2"; read answer; printf '\\nThinking…\\n'; read go; printf '> '; cat`;

test('the ten lines of TOML in the guide add an agent with exact status, with no restart', async ({
  rig,
}) => {
  const [toml] = blocks('toml');
  expect(toml.trim().split('\n')).toHaveLength(10);
  await rig.ok('up');
  rig.program('scribe', `${blocks('sh')[1]}${SCRIBE}`);
  rig.write(rig.home.agents, `${toml}${/`(status\.hookFields.*?)`/.exec(guide)[1]}`);

  expect(await rig.run(['sh', '-ec', blocks('sh')[0]])).toMatchObject({ exitCode: 0 });
  const { id, agent, detail, conversation } = await rig.waitForState('docs', 'permission');
  expect([agent, detail.command, conversation.id]).toEqual(['scribe', 'rm draft.md', 'c-42']);
  expect(await rig.screen('docs')).toContain('Task: Tidy the docs');
  await rig.type('docs', 'y\r');
  await rig.waitForState('docs', 'working');
  await rig.type('docs', '\r');
  await rig.waitForState('docs', 'done');
  await expect.poll(() => statesOf(rig, id), { timeout: 10_000 }).toEqual(['permission', 'working', 'done']);
});

test('agents lists what is installed, warns of an untested release, and names the line of a mistake', async ({
  rig,
}) => {
  const none = await rig.muster('agents');
  expect(none).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('No agent is installed') });

  rig.program('claude', 'echo "2.1.300 (Claude Code)"');
  rig.program('codex', 'echo codex-cli 0.200.0');
  rig.program('aider', 'exit 1');
  rig.program('mine', 'touch "$HOME/ran"');
  rig.write(rig.home.agents, `[mine]\n[broken]\ncomand = "x"\n${blocks('toml')[1]}`);
  const { stdout, stderr, exitCode } = await rig.muster('agents');
  expect(
    stdout
      .split('\n')
      .slice(0, 7)
      .map((line) => line.split(/ {2,}/).slice(0, 4)),
  ).toEqual([
    ['AGENT', 'NAME', 'INSTALLED', 'SUPPORT'],
    ['claude', 'Claude Code', '2.1.300', 'verified'],
    ['codex', 'Codex', '0.200.0', 'untested release'],
    ['aider', 'Aider', 'yes', 'unverified'],
    ['mine', 'mine', 'yes', 'unverified'],
    ['claude-work', 'claude-work', '2.1.300', 'verified'],
    ['gemini', 'Gemini CLI', 'no', 'verified'],
  ]);
  expect(stderr.split('\n')).toEqual([
    expect.stringContaining('Codex 0.200.0 is newer than 0.177.4'),
    `${rig.home.agents}:3: broken.comand: no such key. Did you mean "command"?`,
  ]);
  expect(exitCode).toBe(1);
  expect(readdirSync(rig.userHome)).not.toContain('ran');
});

test("Gemini's extension is installed only on request, goes without a trace, and spares another of its name", async ({
  rig,
}) => {
  const extensions = join(rig.userHome, '.gemini/extensions');
  const hooks = async () => (await rig.json('agents')).find(({ id }) => id === 'gemini').hooks;
  expect(await hooks()).toBe('optional');
  await rig.ok('agents', 'install', 'gemini');
  await rig.ok('agents', 'install', 'gemini');
  expect(await hooks()).toBe('on');
  await rig.ok('agents', 'uninstall', 'gemini');
  expect(readdirSync(extensions)).toEqual([]);

  const theirs = rig.write(join(extensions, 'muster/gemini-extension.json'), 'theirs');
  for (const verb of ['install', 'uninstall'])
    expect((await rig.muster('agents', verb, 'gemini')).exitCode).toBe(3);
  expect(readFileSync(theirs, 'utf8')).toBe('theirs');
});

test('an agent that extends Claude Code gets its hooks, also from a home whose path has a space', async ({
  rig,
  agent,
}) => {
  const model = await agent('claude');
  model.script({ say: 'Hello.' });
  rig.env.MUSTER_HOME = join(rig.root, "my 'muster' home");
  rig.write(join(rig.env.MUSTER_HOME, 'agents.toml'), '[work]\nextends = "claude"');
  await rig.ok('wait', await rig.launch('work', 'Say hello'), '--for', 'done');
  const [session] = await rig.json('ls');
  expect(session).toMatchObject({ agent: 'work', conversation: { id: expect.any(String) } });
});
