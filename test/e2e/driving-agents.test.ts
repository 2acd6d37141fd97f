/** Prompts and answers for the real agents, against the mock model. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../rig/test.ts';

const LONG = Array.from({ length: 300 }, (_, line) =>
  line % 10 === 1 ? '' : `Line ${line}: check "café" & $HOME, then go on to the next one`,
).join('\n');

const asks = (rig, id, text) =>
  rig.waitForSession(id, ({ needsYou, detail }) => needsYou && detail.text.includes(text) && detail.options);

test.for([
  ['claude', 'channel'],
  ['codex', 'keys'],
  ['gemini', 'keys'],
  ['opencode', 'channel'],
])(
  '%s replies to a long prompt, approves nothing for one sent into a dialog, and takes answers',
  async ([name, via], { rig, agent }) => {
    const model = await agent(name);
    const made = (file) => existsSync(join(rig.cwd, file));
    const last = () => model.requests.at(-1);
    const id = await rig.launch(name);

    model.script({ say: 'All read.\n\nNothing to fix.' });
    const read = await rig.musterWith({ input: LONG }, 'send', id, '--wait');
    expect(read, read.stderr).toMatchObject({ stdout: 'All read.\n\nNothing to fix.', exitCode: 0 });
    expect(model.requests).toHaveLength(1);
    expect(last().prompts.map((prompt) => prompt.trim())).toContain(LONG);

    model.script({ run: 'touch allowed' }, { say: 'Built.' }, { run: 'touch denied' });
    expect(await rig.ok('send', id, 'Build it')).toMatch(/^started/);
    const { detail } = await asks(rig, id, 'touch allowed');
    expect(await rig.muster('send', id, 'yes', '--no-queue')).toMatchObject({ exitCode: 3 });
    expect(await rig.ok('send', id, '1')).toMatch(/^queued.*a dialog is open/);
    expect((await rig.json('explain', id)).status.detail.dialog).toBe(detail.dialog);
    expect(made('allowed')).toBe(false);

    const allowed = await rig.json('answer', id, 'allow');
    await asks(rig, id, 'touch denied');
    expect(made('allowed')).toBe(true);
    expect(last().prompts.at(-1).trim()).toBe('1');
    const late = await rig.muster('answer', id, 'allow', '--dialog', detail.dialog);
    expect(late).toMatchObject({ exitCode: 3, stderr: expect.stringContaining('answered already') });

    model.script({ say: 'Understood.' });
    const denied = await rig.json('answer', id, 'deny', 'Leave that file alone');
    await rig.waitForText(id, 'Understood.');
    expect([...last().prompts, ...last().results].join()).toContain('Leave that file alone');
    expect(made('denied')).toBe(false);
    expect([allowed.via, denied.via]).toEqual([via, via]);

    // Codex does not offer the mock model its tool for questions.
    if (name === 'codex') return;
    const question = (ask) => ({ ask, options: ['Postgres', 'SQLite'] });
    model.script(question('Which database?'), question('And for tests?'), { say: 'Chosen.' });
    const chosen = rig.muster('send', id, 'Choose', '--wait');
    await asks(rig, id, 'Which database?');
    await rig.ok('answer', id, '2');
    await asks(rig, id, 'And for tests?');
    expect(last().results.at(-1)).toContain('SQLite');
    await rig.ok('answer', id, 'Plain files, 3 of them');
    expect(await chosen).toMatchObject({ stdout: 'Chosen.', exitCode: 0 });
    expect(last().results.at(-1)).toContain('Plain files, 3 of them');

    // The others retry for minutes.
    if (name !== 'claude') return;
    model.script({ fail: 500 });
    const failed = await rig.muster('send', id, 'Deploy', '--wait');
    expect(failed).toMatchObject({ exitCode: 1, stdout: '', stderr: expect.stringContaining('500') });
    expect(await rig.ok('ls')).toContain(`muster continue ${id}`);
    model.script({ say: 'Deployed.' });
    await rig.ok('continue', id);
    await rig.waitForText(id, 'Deployed.');
    expect(last().prompts).toContain('continue');
    await rig.waitForState(id, 'done');
    await rig.ok('send', id, '/clear');
    await rig.waitForState(id, 'idle');
  },
);
