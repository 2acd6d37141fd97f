import { expect, test } from 'vitest';
import { Args, Flags } from './oclif.ts';
import { duration } from './options.ts';
import { parseInput } from './parse.ts';

const command = {
  args: { text: Args.string() },
  flags: { workspace: Flags.string({ char: 'w' }), for: duration() },
};
const parse = async (...words) => {
  const { args, flags } = await parseInput('note', command, words);
  return { ...args, ...flags };
};

test.each(['- one\n- two', '--force is broken', '-wrong way round', '---\ntitle: x'])(
  '%j is text, not a flag',
  async (text) => {
    expect(await parse(text)).toEqual({ text });
    expect(await parse('-w', text)).toEqual({ workspace: text });
    expect(await parse(`--workspace=${text}`)).toEqual({ workspace: text });
  },
);

test.each([
  ['90', 90_000],
  ['1.5S', 1500],
  ['1h30m', 5_400_000],
  ['1m 500ms', 60_500],
])('%s is %i ms', async (text, ms) => expect(await parse('--for', text)).toEqual({ for: ms }));

test.each(['', '1h30', 'h', '1.2.3'])('%j is no duration', (text) =>
  expect(parse('--for', text)).rejects.toThrow('is not a duration'),
);
