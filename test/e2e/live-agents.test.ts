/** The real agents against the mock model. */
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { planLaunch } from '@muster/agents/launch';
import { findAgent, loadRegistry } from '@muster/agents/registry';
import { expect } from 'vitest';
import { RELEASES } from '../rig/agents.ts';
import { approve, press, statesOf, submit } from '../rig/drive.ts';
import { test } from '../rig/test.ts';

const hookThat = (command) => [{ hooks: [{ type: 'command', command }] }];

function addTo(rig, path, fields) {
  const file = join(rig.userHome, path);
  return rig.write(file, { ...JSON.parse(readFileSync(file, 'utf8')), ...fields });
}

/** Gives the user hooks of their own, each of which makes a file in `cwd`. Gives their settings and arguments. */
const OWN_HOOKS = {
  claude(rig) {
    const settings = addTo(rig, '.claude/settings.json', { hooks: { Stop: hookThat('touch own-file') } });
    const flag = JSON.stringify({ hooks: { Stop: hookThat('touch own-flag') } });
    return { settings, marks: ['own-file', 'own-flag'], args: ['--settings', flag] };
  },
  // Its hooks need the user's review, so they have a test of their own.
  codex: (rig) => ({ settings: join(rig.userHome, '.codex/config.toml'), marks: [], args: [] }),
  gemini(rig) {
    const settings = addTo(rig, '.gemini/settings.json', {
      hooks: { BeforeAgent: hookThat('touch own-file') },
    });
    return { settings, marks: ['own-file'], args: [] };
  },
  opencode(rig) {
    const plugin = (mark) => {
      const code = `export const Own = async () => ({ event: () => Bun.write('${join(rig.cwd, mark)}', '') });`;
      return [`file://${rig.write(join(rig.userHome, `${mark}.mjs`), code)}`];
    };
    rig.env.OPENCODE_CONFIG_CONTENT = JSON.stringify({ plugin: plugin('own-variable') });
    const settings = addTo(rig, '.config/opencode/opencode.json', { plugin: plugin('own-file') });
    return { settings, marks: ['own-file', 'own-variable'], args: [] };
  },
};

async function interrupt(rig, id, agent) {
  await rig.type(id, '\x1b');
  if (agent !== 'opencode') return;
  await rig.waitForText(id, 'again to interrupt');
  await rig.type(id, '\x1b');
}

async function reopen(rig, agent, resume) {
  const folders = { hooksDir: rig.home.path('builds/current/hooks'), cacheDir: join(rig.root, 'cache') };
  const manifest = findAgent(loadRegistry(rig.home.agents), agent);
  const { command, env } = await planLaunch(manifest, {
    resume,
    args: [],
    cwd: rig.cwd,
    env: rig.env,
    ...folders,
  });
  return rig.terminal(command, { env, rows: 50 });
}

test.for([
  ['Claude Code', { release: 'claude' }],
  ['old Claude Code', { release: 'old-claude' }],
  ['Codex', { release: 'codex' }],
  ['Gemini CLI', { release: 'gemini', hookless: true }],
  ['Gemini CLI with the extension', { release: 'gemini' }],
  ['OpenCode', { release: 'opencode' }],
])('%s works, asks, finishes and is interrupted, with just those events', async ([, run], { rig, agent }) => {
  const model = await agent(run.release);
  const { id: name } = RELEASES[run.release];
  const { settings, marks, args } = OWN_HOOKS[name](rig);
  const written = statSync(settings).ctimeMs;
  if (name === 'gemini' && !run.hookless) await rig.ok('agents', 'install', 'gemini');
  model.script({ run: 'touch built' }, { hold: 'It is built.\n\n' }, { hold: 'Testing now.\n\n' });

  const id = await rig.launch(name, '--', ...args);
  await rig.waitForState(id, 'idle');
  await submit(rig, id, 'Build the app');
  await rig.waitForSession(
    id,
    ({ state, detail }) => state === 'permission' && detail.text.includes('touch built'),
  );
  expect(existsSync(join(rig.cwd, 'built'))).toBe(false);

  await approve(rig, id);
  await rig.waitForText(id, 'It is built.');
  await rig.waitForState(id, 'working');
  await model.release();
  await rig.waitForState(id, 'done');

  await submit(rig, id, 'Run the tests');
  await rig.waitForText(id, 'Testing now.');
  await interrupt(rig, id, name);
  const { conversation } = await rig.waitForState(id, 'interrupted');
  const { lastHook } = await rig.json('explain', id);
  await rig.ok('kill', id);

  const states = ['idle', 'working', 'permission', 'working', 'done', 'working', 'interrupted', 'exited'];
  await expect.poll(() => statesOf(rig, id), { timeout: 10_000 }).toEqual(states);
  expect(['built', ...marks].filter((mark) => !existsSync(join(rig.cwd, mark)))).toEqual([]);
  expect(statSync(settings).ctimeMs).toBe(written);
  expect(lastHook === null).toBe(run.hookless ?? false);
  if (!run.hookless) await (await reopen(rig, name, conversation.id)).waitFor('It is built.');
});

test("Codex still has the user review their own hooks, and never Muster's", async ({ rig, agent }) => {
  const model = await agent('codex');
  rig.write(join(rig.userHome, '.codex/hooks.json'), { hooks: { UserPromptSubmit: hookThat('echo >>own') } });
  model.script({ say: 'First.' }, { say: 'Second.' });

  const first = await rig.launch('codex', 'logout');
  await rig.waitForState(first, 'question');
  await rig.waitForText(first, '1 hook is new or changed');
  await press((keys) => rig.type(first, keys), '2');
  await rig.waitForText(first, '› 2. Trust all');
  await press((keys) => rig.type(first, keys));
  await rig.waitForState(first, 'done');
  const cached = statSync(rig.home.data('sessions', 'cache', 'codex-hooks.json')).mtimeMs;

  const second = await rig.launch('codex', 'Again, please');
  await rig.waitForSession(second, ({ state, conversation }) => state === 'done' && conversation);
  expect(await statesOf(rig, second)).not.toContain('question');
  expect(readFileSync(join(rig.cwd, 'own'), 'utf8')).toBe('\n\n');
  expect(model.requests.map(({ prompts }) => prompts.at(-1).trim())).toEqual(['logout', 'Again, please']);
  expect(readFileSync(join(rig.userHome, '.codex/config.toml'), 'utf8')).not.toContain('session-flags');
  expect(statSync(rig.home.data('sessions', 'cache', 'codex-hooks.json')).mtimeMs).toBe(cached);
});

test('the four agents take a first prompt that looks like flags, in a mode that edits without asking', async ({
  rig,
  agent,
}) => {
  const prompt = '--help me:\n- with "this" and $that';
  const bus = await rig.bus();
  const sessions = ['claude', 'codex', 'gemini', 'opencode'].map(async (name) => {
    const model = await agent(name);
    model.script({ edit: join(rig.cwd, name), content: 'edited\n' }, { say: 'Edited.' });
    const program = { kind: 'agent', agent: name, prompt, mode: 'edit' };
    const { id } = await bus.call('sessions.launch', { program, caller: { cwd: rig.cwd, env: rig.env } });
    await rig.waitForText(id, 'Edited.');
    expect(model.requests[0].prompts).toContain(prompt);
    expect(readFileSync(join(rig.cwd, name), 'utf8')).toBe('edited\n');
  });
  await Promise.all(sessions);
});
