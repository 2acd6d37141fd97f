import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../rig/telegram/test.ts';

const LONG = Array.from({ length: 500 }, (_, line) => `${line} <b>&amp; *x* 😀👩‍👧`).join('\n');

test('Claude Code asks, a button approves, its answer arrives whole, and a reply starts the next turn', async ({
  rig,
  agent,
  phone,
}) => {
  const model = await agent('claude');
  const command = 'touch built && echo "<ok>" >> built';
  model.script({ run: command }, { say: LONG });
  const id = await rig.launch('claude', 'Build it', '--name', 'build');

  const asked = await phone.message(/build needs/);
  expect(asked.text).toContain(command);
  const label = asked.buttons[0].text;
  expect(label).toMatch(/^(1\. Yes|Allow)$/);
  const presses = [phone.press(asked, label), phone.press(asked, label)];
  expect(await phone.toast(presses[0])).toMatch(/^You answered/);
  expect(await phone.toast(presses[1])).toMatch(/settled already/);
  const last = await phone.message(/^build \((\d)\/\1\)/);
  const parts = phone.sent.filter(({ text }) => text.startsWith('build ('));
  expect(LONG.length).toBeGreaterThan(10_000);
  expect(parts.map(({ text }) => text.replace(/.*\n/, '')).join('')).toBe(LONG);
  expect(existsSync(join(rig.cwd, 'built'))).toBe(true);
  expect((await phone.message(/You answered/)).buttons).toEqual([]);

  model.script({ ask: 'Which colour?', options: ['Red', 'Blue'] }, { say: 'Painted.' });
  phone.write('Now paint it', { replyTo: last });
  const question = await phone.message(/Which colour\?/);
  expect(question.buttons.slice(0, 2).map(({ text }) => text)).toEqual(['1. Red', '2. Blue']);
  phone.write('Sea green', { replyTo: question });
  await phone.message(/Painted\./);
  expect(model.lastBody).toMatch(/Now paint it.*Sea green/s);

  model.script({ hold: 'Polishing\n\n' });
  phone.write('Polish it');
  await rig.waitForText(id, 'Polishing');
  phone.write('/stop');
  await rig.waitForState(id, 'interrupted');
  await phone.message(/Interrupted build/);
  expect(phone.sent.filter(({ text }) => /Painted\.|^0 <b>/m.test(text))).toHaveLength(2);
  expect([phone.throttled, phone.overlaps]).toEqual([0, 0]);
});
