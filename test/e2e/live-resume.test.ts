/** Transcripts and resume with the real agents, against the mock model. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { PATIENCE_MS } from '../rig/changes.ts';
import { submit } from '../rig/drive.ts';
import { endProcessesIn } from '../rig/processes.ts';
import { test } from '../rig/test.ts';

/** `forget` begins a new conversation in the same process. */
const AGENTS = {
  claude: { forget: '/clear', model: 'claude-sonnet-4-5' },
  codex: {
    forget: '/new',
    model: 'mock-other',
    windows: [{ minutes: 300, usedPercent: 12.5, resetsAt: '2100-01-01T00:00:00.000Z' }],
  },
  gemini: { forget: '/clear', model: 'gemini-2.5-pro' },
  opencode: { forget: '/new', model: 'mock-model', flag: 'mock/mock-model' },
};

const LIMITS = {
  'x-codex-primary-used-percent': '12.5',
  'x-codex-primary-window-minutes': '300',
  'x-codex-primary-reset-at': '4102444800',
};

/** Claude Code files /clear under the conversation that it begins. */
const said = ({ turns }) => turns.flatMap(({ role, text }) => (text === '/clear' ? [] : `${role}: ${text}`));

test.for(Object.keys(AGENTS))(
  '%s is read, and after kill -9 of every process comes back in its last conversation, as it was launched',
  { timeout: 180_000 },
  async (name, { rig, agent }) => {
    const { forget, model: modelName, flag = modelName, windows = [] } = AGENTS[name];
    const model = await agent(name);
    const folder = rig.cwd;
    model.headers = LIMITS;
    model.script({ say: 'About apples.' });
    const start = new Date().toISOString();
    await rig.launch(name, 'Tell of apples', '--name', 'a', '--mode', 'edit', '--', '--model', flag);
    expect(await rig.ok('wait', 'a', '--for', 'reply', '--since', start)).toBe('About apples.');
    const first = await rig.waitForSession(
      'a',
      ({ conversation, usage }) => conversation && usage?.contextTokens,
    );
    expect(first.usage).toMatchObject({ model: modelName, tokens: { output: 40 }, windows });

    await submit(rig, 'a', forget);
    await expect.poll(() => rig.ok('read', 'a'), { timeout: PATIENCE_MS }).not.toContain('About apples.');
    model.script({ edit: join(folder, 'pears'), content: 'pears\n' }, { say: 'About pears.\n\nAnd more.' });
    expect(await rig.ok('send', 'a', 'Tell of pears', '--wait')).toBe('About pears.\n\nAnd more.');
    const turns = [
      'user: Tell of pears',
      expect.stringMatching(/^tool: .*pears/s),
      'assistant: About pears.\n\nAnd more.',
    ];
    expect(said(await rig.json('read', 'a', '--source', 'transcript'))).toEqual(turns);
    const { conversation, usage } = await rig.waitForSession('a', (now) => now.usage.tokens.output === 80);
    expect(conversation.id).not.toBe(first.conversation.id);

    await endProcessesIn(rig.root);
    const tokens = usage.tokens;
    expect(await rig.json('ls')).toMatchObject([
      { state: 'paused', lastState: 'done', pid: null, conversation, usage: { tokens } },
    ]);
    expect(await rig.ok('read', 'a')).toContain('About pears.');

    const resumed = await rig.musterWith({ cwd: '/' }, 'resume', 'a', '--json');
    expect(JSON.parse(resumed.stdout)).toMatchObject({ resumed: 'exact', cwd: folder });
    model.script({ edit: join(folder, 'plums'), content: 'plums\n' }, { say: 'About plums.' });
    expect(await rig.ok('send', 'a', 'And of plums', '--wait')).toBe('About plums.');
    expect(readFileSync(join(folder, 'plums'), 'utf8')).toBe('plums\n');
    const prompts = model.requests
      .at(-1)
      .prompts.join('\n')
      .match(/(Tell|And) of \w+/g);
    expect(prompts).toEqual(['Tell of pears', 'And of plums']);
    expect(said(await rig.json('read', 'a', '--source', 'transcript'))).toEqual([
      ...turns,
      'user: And of plums',
      expect.stringMatching(/^tool: .*plums/s),
      'assistant: About plums.',
    ]);
    await rig.waitForSession('a', (now) => now.usage.tokens.output === 160);
    expect(await rig.json('pause', 'a')).toMatchObject({
      state: 'paused',
      pid: null,
      conversation: { id: conversation.id },
      usage: { model: modelName },
    });
  },
);

test("Claude Code's own status line still shows, and a background job keeps it from being paused", async ({
  rig,
  agent,
}) => {
  const model = await agent('old-claude');
  const command = `grep -o '"cwd":"[^"]*' | sed 's/.*\\//my line in /'`;
  rig.write(join(rig.cwd, '.claude/settings.json'), { statusLine: { type: 'command', command } });
  model.script({ run: "sh -c 'touch begun; sleep 600' >/dev/null 2>&1 &" }, { say: 'It runs.' });
  await rig.launch('claude', '--name', 'a', '--', '--allowedTools=Bash', 'Start the server');
  await rig.waitForText('a', 'my line in app');
  await rig.waitForSession('a', ({ state, usage }) => state === 'done' && usage?.contextWindow);
  expect(existsSync(join(rig.cwd, 'begun'))).toBe(true);
  expect(await rig.muster('pause', 'a')).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('a background job'),
  });
});
