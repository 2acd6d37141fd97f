import { expect, test } from 'vitest';
import { headline } from './alerts.ts';

test("a burst keeps the words of a script's messages", () => {
  const { body } = headline([
    { kind: 'needs-you', title: 'api needs you', body: 'npm test' },
    { kind: 'message', title: 'Muster', body: 'Deployed\nto staging' },
    { kind: 'message', title: 'build', body: 'x'.repeat(1000) },
  ]);
  expect(body).toMatch(/^api needs you\nMuster: Deployed to staging\nbuild: x{150}…$/);
});
