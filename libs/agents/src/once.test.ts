import { expect, test } from 'vitest';
import { withoutOnce, withoutPrompt } from './once.ts';

test.for([
  ['--resume abc --model opus', '--model opus'],
  ['--resume --model opus', '--model opus'],
  ['--resume=abc -c --verbose', '--verbose'],
  ['--continue-on-error -- a prompt', '--continue-on-error'],
])('a resume takes "%s" as "%s"', ([args, kept]) => {
  expect(withoutOnce(args.split(' '), ['--resume=', '--continue', '-c']).join(' ')).toBe(kept);
});

test("an argument that was the first prompt goes, and a flag's value that only equals it stays", () => {
  expect(withoutPrompt(['--verbose', 'Fix it '], 'Fix it')).toEqual(['--verbose']);
  expect(withoutPrompt(['--model=opus', 'hello'], 'hello')).toEqual(['--model=opus']);
  expect(withoutPrompt(['--model', 'opus'], 'opus')).toEqual(['--model', 'opus']);
});
