import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { REPOSITORY } from '../rig/paths.ts';
import { test } from '../rig/test.ts';

test("the script in the docs makes one agent's reply another's prompt", async ({ rig, agent }) => {
  const [, script] = /```sh\n(#![^]*?)```/.exec(readFileSync(join(REPOSITORY, 'docs/scripting.md'), 'utf8'));
  const [author, reviewer] = [await agent('claude'), await agent('codex')];
  const [plan, review] = [
    '1. Add a cache.\n2. Run `npm test` with $CI set.',
    'It never expires.\n\n!Fix that.',
  ];
  author.script({ say: plan }, { say: 'Add a cache that expires.' });
  reviewer.script({ say: review });

  const ran = await rig.run([rig.write('review.sh', script, 0o755), 'speed up the search']);
  expect(ran, ran.stderr).toMatchObject({ exitCode: 0, stdout: 'Add a cache that expires.' });
  expect(reviewer.requests[0].prompts.at(-1)).toBe(`Find the flaws in this plan:\n\n${plan}`);
  expect(author.requests[1].prompts).toContain(`Revise your plan after this review:\n\n${review}`);
  expect((await rig.json('ls')).map(({ state }) => state)).toEqual(['exited', 'exited']);
});
