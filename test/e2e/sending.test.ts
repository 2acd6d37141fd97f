/** Prompts, answers and keys, for a made-up agent that misbehaves on demand. The tests share a rig. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { PATIENCE_MS } from '../rig/changes.ts';
import { puppet } from '../rig/puppet.ts';
import { Rig } from '../rig/rig.ts';
import { installScribe, Scribe } from '../rig/scribe.ts';
import { pidsOf } from '../rig/services.ts';

let rig: Rig;
let count = 0;

beforeAll(async () => {
  rig = new Rig();
  await rig.bus();
  installScribe(rig);
});
afterAll(() => rig.close());

async function scribe(habits = {}) {
  const agent = await Object.assign(new Scribe(rig, `scribe-${++count}`), habits).launch();
  await rig.waitForState(agent.id, 'idle');
  return agent;
}

async function working() {
  const agent = await scribe();
  await rig.ok('send', agent.id, 'First');
  return agent;
}

async function asking(agent, command) {
  agent.open('permission', command);
  const { detail } = await rig.waitForSession(agent.id, (now) => now.detail?.command === command);
  return detail.dialog;
}

const call = async (name, input) => (await rig.bus()).call(name, input, { timeoutMs: PATIENCE_MS });
const ended = (prompt) => call('sessions.prompt', { prompt, waitMs: 30_000 });
const fails = (exitCode, words) => ({ exitCode, stdout: '', stderr: expect.stringContaining(words) });

describe.concurrent('a prompt', () => {
  test('waits or is refused while a dialog is open, and no key is written', async () => {
    const agent = await scribe();
    await asking(agent, 'rm -r build');
    expect(await rig.muster('send', agent.id, 'Now', '--no-queue')).toEqual(fails(3, 'a dialog is open'));
    const queued = await rig.json('send', agent.id, 'Later');
    expect(queued).toMatchObject({ state: 'queued', reason: 'a dialog is open' });
    expect(agent.keys).toEqual([]);

    await rig.ok('answer', agent.id, 'deny');
    agent.end();
    expect(await ended(queued.id)).toMatchObject({ state: 'started' });
    expect(agent).toMatchObject({ prompts: ['Later'], choices: ['Allow rm -r build? No'] });
  });

  test('gets no Enter when a dialog opens between its text and Enter', async () => {
    const agent = await scribe();
    agent.onPaste = () => agent.open('permission', 'deploy');
    const prompt = await rig.json('send', agent.id, 'Go on');
    expect(prompt).toMatchObject({ state: 'typing', reason: 'a dialog is open' });
    expect(agent.keys).toEqual(['paste']);

    await rig.ok('answer', agent.id, 'deny');
    agent.end();
    expect(await ended(prompt.id)).toMatchObject({ state: 'started' });
    expect(agent).toMatchObject({ prompts: ['Go on'], choices: ['Allow deploy? No'] });
  });

  test('of 17 KB arrives once and whole, though an Enter within 100 ms of a paste is absorbed', async () => {
    const agent = await scribe({ takesEnter: (sincePaste) => sincePaste > 100 });
    const text = Array.from({ length: 400 }, (_, line) => `Line ${line}:\tthe quick brown fox jumps over é`);
    const sent = await rig.musterWith({ input: `\ufeff${text.join('\r\n')}\r\n` }, 'send', agent.id);
    expect(sent.stdout).toMatch(/^started/);
    expect(agent.prompts).toEqual([text.join('\n')]);
  });

  test('has only its Enter repeated while a fresh agent ignores it, and is no success until then', async () => {
    const agent = await scribe();
    // steps.test.ts has the whole 40 s, on a clock of its own.
    agent.takesEnter = () => agent.keys.length > 3;
    expect(await rig.ok('send', agent.id, 'Wake up')).toMatch(/^started/);
    expect(agent).toMatchObject({ prompts: ['Wake up'], keys: ['paste', '\r', '\r', '\r'] });
  });

  test('that is the first waits out a trust dialog with "exit" preselected', async () => {
    const agent = new Scribe(rig, 'trusting');
    agent.open('trust');
    await agent.launch('scribe', 'Start here');
    await rig.waitForState(agent.id, 'question');
    const [{ id }] = await rig.json('queue', 'list', agent.id);
    expect(await call('sessions.prompt', { prompt: id, until: 'settled' })).toMatchObject({
      reason: 'a dialog is open',
    });
    expect(agent.keys).toEqual([]);

    await rig.ok('answer', agent.id, 'yes');
    expect(await ended(id)).toMatchObject({ state: 'started' });
    expect(agent).toMatchObject({ prompts: ['Start here'], choices: ['Trust this folder? Yes'] });
  });

  test('is typed again when a late trust dialog takes its paste', async () => {
    const agent = new Scribe(rig, 'late-trust');
    agent.onPaste = () => {
      Object.assign(agent, { draft: '', onPaste: () => {} }).open('trust');
    };
    await agent.launch('scribe', 'Start here');
    await rig.waitForState(agent.id, 'question');
    await rig.ok('answer', agent.id, '2');
    await agent.until(() => agent.prompts.length > 0);
    expect(agent).toMatchObject({ prompts: ['Start here'], keys: ['paste', '2', 'paste', '\r'] });
  });

  test("neither sends nor overwrites the user's draft, and takes a dim suggestion for nothing", async () => {
    const agent = await scribe({ draft: 'my own thought', suggestion: 'Try "run the tests"' });
    const prompt = await rig.json('send', agent.id, 'Mine');
    expect(prompt).toMatchObject({ state: 'queued', reason: 'its input box holds a draft' });
    expect(agent).toMatchObject({ keys: [], draft: 'my own thought' });

    await rig.ok('keys', agent.id, 'ctrl-u');
    await ended(prompt.id);
    expect(agent.prompts).toEqual(['Mine']);
  });

  test('cannot end its paste or press keys with control characters', async () => {
    const agent = await scribe();
    await rig.ok('send', agent.id, 'one\x1b[201~\rtwo\x03\x15\x9b201~');
    expect(agent.prompts).toEqual(['one␛[201~\ntwo␃␕\ufffd201~']);
    expect(agent.keys.filter((key) => key !== '\r')).toEqual(['paste']);
  });

  test('is refused once the agent has exited to a shell, or has been replaced', async () => {
    const agent = new Scribe(rig, 'by-hand');
    await agent.listen();
    const id = await rig.launch('--', 'sh');
    const start = async () => {
      await rig.ok('send', id, `scribe ${agent.path}`, '--to-shell');
      return rig.waitForSession(id, (now) => now.agent === 'scribe' && now.state !== 'starting');
    };
    const { occupant } = await start();
    await rig.ok('send', id, 'First', '--occupant', occupant);
    const queued = await rig.json('send', id, 'touch queued');
    agent.end('Thinking no more');
    agent.quit();
    await rig.waitForSession(id, (now) => now.agent === null);
    expect(await ended(queued.id)).toMatchObject({ state: 'failed' });
    expect(await rig.muster('send', id, 'touch sent')).toEqual(fails(3, '--to-shell'));

    await start();
    for (const write of [
      ['send', id, 'Hello'],
      ['keys', id, 'enter'],
      ['answer', id, 'allow'],
    ])
      expect(await rig.muster(...write, '--occupant', occupant)).toEqual(fails(3, 'another occupant'));
    expect(agent.prompts).toEqual(['First']);
    expect(['queued', 'sent'].filter((file) => existsSync(join(rig.cwd, file)))).toEqual([]);
  });

  test('that starts with "!" needs --to-shell, which no caller has by default', async () => {
    const agent = await scribe();
    await expect(call('sessions.send', { session: agent.id, text: '\n !ls' })).rejects.toMatchObject({
      code: 'refused',
    });
    expect(await rig.muster('send', agent.id, '!ls')).toEqual(fails(3, '--to-shell'));
    await rig.ok('send', agent.id, '!ls', '--to-shell');
    expect(agent.prompts).toEqual(['!ls']);
  });

  test('for an agent whose dialogs cannot be seen needs --unguarded, which no caller has by default', async () => {
    const agent = await new Scribe(rig, 'unseen').launch('blind');
    await rig.waitForState(agent.id, 'idle');
    await expect(call('sessions.send', { session: agent.id, text: 'Hi' })).rejects.toMatchObject({
      code: 'refused',
    });
    expect(await rig.muster('send', agent.id, 'Hi')).toEqual(fails(3, '--unguarded'));
    expect(await rig.ok('send', agent.id, 'Hi', '--unguarded')).toMatch(/^typed/);
    await agent.until(() => agent.prompts.length > 0);
    expect(agent.prompts).toEqual(['Hi']);
  });

  test('of 1 MB arrives, and one that is larger, empty or not text is refused', async () => {
    const agent = await scribe();
    const send = (input) => rig.musterWith({ input }, 'send', agent.id);
    const full = 'é'.repeat(1 << 19);
    expect(await send(`${full}x`)).toEqual(fails(2, 'over 1 MB'));
    await expect(call('sessions.send', { session: agent.id, text: `${full}x` })).rejects.toThrow('over 1 MB');
    expect(await send(' \n')).toEqual(fails(2, 'empty'));
    expect(await send('h\0i\0')).toEqual(fails(2, 'not UTF-8'));
    expect((await send(full)).stdout).toMatch(/^started/);
    expect(agent.prompts.map((prompt) => prompt === full)).toEqual([true]);
  });

  test('with --wait prints the report that follows it, or times out', async () => {
    const agent = await working();
    await rig.ok('report', 'done', 'An earlier result', '--session', agent.id);
    agent.end();
    const waiting = rig.muster('send', agent.id, 'Second', '--wait', '--id', 'second');
    await agent.until(() => agent.prompts.length === 2);
    await ended('second');
    expect(await rig.muster('send', agent.id, 'Third', '--wait', '--timeout', '100ms')).toMatchObject({
      exitCode: 124,
    });
    await rig.ok('queue', 'cancel', '--session', agent.id);
    await rig.ok('report', 'done', 'Red \x1b[31malert\nand more', '--session', agent.id);
    expect(await waiting).toMatchObject({ exitCode: 0, stdout: 'Red  [31malert\nand more' });
  });
});

describe.concurrent('an answer', () => {
  test('to a question that a plain program reported is refused', async () => {
    const id = await rig.launch('--', 'cat');
    await rig.ok('report', 'question', 'Deploy?', '--session', id);
    expect(await rig.muster('answer', id, 'yes')).toEqual(fails(3, 'nothing was typed'));
  });

  test('to an earlier dialog, or to one that was answered at the keyboard, writes nothing', async () => {
    const agent = await working();
    const first = await asking(agent, 'make');
    const second = await asking(agent, 'make install');
    expect(await rig.muster('answer', agent.id, 'allow', '--dialog', first)).toEqual(
      fails(3, 'answered already'),
    );
    await rig.type(agent.id, '2');
    expect(await rig.muster('answer', agent.id, 'allow', '--dialog', second)).toEqual(
      fails(3, 'answered already'),
    );
    expect(await rig.muster('answer', agent.id, 'allow')).toEqual(fails(3, 'no open dialog'));
    expect(agent).toMatchObject({ keys: ['paste', '\r', '2'], choices: ['Allow make install? No'] });
  });

  test('that comes first wins, and one that does not fit names the options', async () => {
    const agent = await working();
    const dialog = await asking(agent, 'make');
    expect(await rig.muster('answer', agent.id, '7')).toEqual(fails(2, '1 (Yes), 2 (No)'));
    const answers = ['allow', 'deny', 'allow'].map((kind) =>
      call('sessions.answer', { session: agent.id, dialog, choice: { kind } }),
    );
    const outcomes = await Promise.all(
      answers.map((each) =>
        each.then(
          ({ answer }) => answer,
          ({ code }) => code,
        ),
      ),
    );
    expect(outcomes.filter((outcome) => outcome === 'refused')).toHaveLength(2);
    expect(agent.choices).toEqual([`Allow make? ${outcomes.find((outcome) => outcome !== 'refused')}`]);
  });

  test("in keys follows the session's keyboard mode, and an unknown name presses none", async () => {
    const { id, say } = await puppet(rig);
    expect(await rig.muster('keys', id, 'x', 'entre')).toEqual(fails(2, 'Did you mean "enter"?'));
    await rig.ok('keys', id, 'up', 'ctrl-a');
    await say('\x1b[?1happlication');
    await rig.waitForText(id, 'application');
    await rig.ok('keys', id, 'up');
    await say('\x1b[>1ukitty');
    await rig.waitForText(id, 'kitty');
    await rig.ok('keys', id, 'ctrl-a');
    expect(await rig.waitForText(id, '5u')).toBe('puppet is ready\n^[[A^Aapplication^[OAkitty^[[97;5u');
  });
});

describe('the queue', () => {
  test('can be listed and cancelled, and outlives the service. A repeated id types nothing twice', async () => {
    const agent = await working();
    const send = (text, ...flags) => rig.json('send', agent.name, text, '--id', `job: ${text}`, ...flags);
    const [two] = await Promise.all([send('Two'), send('Two')]);
    const [three, four] = [await send('Three'), await send('Four')];
    await rig.ok('queue', 'cancel', three.id);
    expect(await rig.muster('send', agent.id, 'Other', '--id', 'job: Two')).toEqual(
      fails(3, 'another prompt'),
    );

    // It dies with the text in the box, and its successor presses Enter.
    const { sessions } = await pidsOf(rig);
    agent.onPaste = () => {
      agent.onPaste = () => {};
      process.kill(sessions, 'SIGKILL');
    };
    expect(await rig.ok('queue', 'list', agent.id)).toMatch(
      new RegExp(`${two.id} .*it is working +Two\n${four.id} .*Four$`),
    );
    agent.end();
    await agent.until(() => agent.prompts.length === 2);
    await ended(two.id);
    expect(await send('Two')).toMatchObject({ id: two.id, state: 'started' });
    expect(await rig.muster('queue', 'cancel', two.id)).toEqual(fails(3, 'already been sent'));
    agent.end();
    await ended(four.id);
    expect(agent.prompts).toEqual(['First', 'Two', 'Four']);
  });

  test('keeps the text of a prompt that has expired', async () => {
    const agent = await working();
    await rig.ok('config', 'set', 'send.expiry', '1s');
    const late = await rig.muster('send', agent.id, 'Too late', '--wait');
    await rig.ok('config', 'unset', 'send.expiry');
    expect(late).toEqual(fails(1, 'expired: it is working'));
    expect(await rig.json('queue', 'list', agent.id)).toMatchObject([{ state: 'expired', text: 'Too late' }]);
  });

  test('waits at a usage limit, and "continue" goes ahead of it', async () => {
    const agent = await working();
    expect(await rig.muster('continue', agent.id)).toEqual(fails(3, 'no turn to continue'));
    const { id } = await rig.json('send', agent.id, 'Next');
    agent.end('Error: usage limit reached');
    const reason = async () => (await call('sessions.prompt', { prompt: id, waitMs: 0 })).reason;
    await expect.poll(reason, { timeout: PATIENCE_MS }).toContain('its last turn failed');
    expect(await rig.ok('continue', agent.id)).toMatch(/^started/);
    agent.end();
    await ended(id);
    expect(agent.prompts).toEqual(['First', 'continue', 'Next']);
  });
});
