import { expect, test } from 'vitest';
import { restoringUntil } from './restoring.ts';

const restoring = { words: ['testsallpassnow'], until: 5000 };
const look = (lines, state = 'idle') => ({ frame: { lines }, status: { state } });

test("a prompt waits for the conversation's last words, however they are wrapped, and not for ever", () => {
  expect(restoringUntil(restoring, look(['> Type your message']), 1000)).toBe(5000);
  expect(restoringUntil(restoring, look(['│ ✦ The tests all │', '│ pass now. │']), 1000)).toBeUndefined();
  expect(restoringUntil(restoring, look([], 'done'), 1000)).toBeUndefined();
  expect(restoringUntil(restoring, look([]), 5000)).toBeUndefined();
});
