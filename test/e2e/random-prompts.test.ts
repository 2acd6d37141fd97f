import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect } from 'vitest';
import { PATIENCE_MS } from '../rig/changes.ts';
import { test } from '../rig/test.ts';

/** The full form is MUSTER_TEST_PROMPTS=200. The seed fixes the choices; the timing is the machine's. */
const COUNT = Number(process.env.MUSTER_TEST_PROMPTS ?? 8);
const SEED = Number(process.env.MUSTER_TEST_SEED ?? 1);
const PATIENT = { timeoutMs: PATIENCE_MS };

/** What follows each prompt, in turn: a plain reply, or a dialog that is turned down in one of three ways. */
const TURNS = ['reply', 'deny', 'reply', 'deny with a reason', 'reply', 'keyboard'];

const plan = fc.record({
  lines: fc.array(fc.constantFrom('yes', '1', '', 'y', '  indented "é" $HOME', 'word '.repeat(200).trim()), {
    maxLength: 6,
  }),
  sendAfterMs: fc.noBias(fc.nat(1200)),
  answerAfterMs: fc.noBias(fc.nat(600)),
});

test(
  `${COUNT} prompts at random moments, between dialogs, reach Claude Code once, whole and in order, and approve nothing`,
  { timeout: 120_000 + COUNT * 15_000 },
  async ({ rig, agent }) => {
    const model = await agent('claude');
    const session = await rig.launch('claude');
    const bus = await rig.bus();
    const rounds = fc.sample(plan, { seed: SEED, numRuns: COUNT }).map((round, n) => ({
      ...round,
      id: `p${n}`,
      text: [`Prompt ${n}`, ...round.lines, `End of ${n}`].join('\n'),
      turn: TURNS[n % TURNS.length],
      command: `touch approved-${n}-of-${COUNT}`,
    }));
    for (const { turn, command } of rounds) {
      if (turn !== 'reply') model.script({ run: command });
      if (turn === 'reply' || turn === 'deny with a reason') model.script({ say: 'Noted.' });
    }

    const started = async (prompt) => {
      const outcome = await bus.call('sessions.prompt', { prompt, waitMs: 30_000 }, PATIENT);
      if (outcome.state !== 'started') throw new Error(JSON.stringify(outcome));
    };
    const met = {};
    const sender = async () => {
      for (const [n, { id, text, sendAfterMs }] of rounds.entries()) {
        // A long queue would have each prompt wait out the moment that it was sent at.
        if (n > 0) await started(rounds[n - 1].id);
        await sleep(sendAfterMs);
        const { state } = await bus.call('sessions.find', { session }, PATIENT);
        met[state] = (met[state] ?? 0) + 1;
        await bus.call('sessions.send', { session, text, prompt: id, waitMs: 0 }, PATIENT);
      }
      await started(rounds.at(-1).id);
    };
    const answerer = async () => {
      for (const { turn, command, answerAfterMs } of rounds.filter((round) => round.turn !== 'reply')) {
        const { detail } = await rig.waitForSession(
          session,
          (now) => now.detail?.command === command && now.detail.options,
        );
        await sleep(answerAfterMs);
        const choice =
          turn === 'keyboard'
            ? { kind: 'text', text: 'No' }
            : { kind: 'deny', reason: turn === 'deny' ? undefined : 'Not now' };
        await bus.call('sessions.answer', { session, dialog: detail.dialog, choice }, PATIENT);
      }
    };
    await Promise.all([sender(), answerer()]).catch(async (error) => {
      throw new Error(`${error.message}\n${await rig.screen(session)}\n${await rig.ok('explain', session)}`);
    });

    model.script({ say: 'That is all.' });
    await bus.call('sessions.send', { session, text: 'Finish', waitMs: 0 }, PATIENT);
    await rig.waitForText(session, 'That is all.');
    const arrived = model.requests.at(-1).prompts.filter((text) => /Prompt \d|End of \d/.test(text));
    expect(arrived.map((text) => text.trim())).toEqual(rounds.map(({ text }) => text));
    expect(readdirSync(rig.cwd)).toEqual([]);
    if (process.env.MUSTER_TEST_PROMPTS) console.log('The states that the prompts were sent in:', met);
  },
);
