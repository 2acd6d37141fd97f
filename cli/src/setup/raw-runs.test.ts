import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rawRun } from './raw-runs.ts';

test.each([
  ['codex exec "write tests"', 'codex'],
  ['cd app && FOO=1 timeout 60 /usr/bin/codex --model x \\\n exec hi', 'codex'],
  ['git diff | claude -p "review"', 'claude'],
  ['echo "$(gemini --prompt=hi)"', 'gemini'],
  ['out=`opencode run hi`', 'opencode'],
  [`bash -lc 'for f in *; do claude --print "$f"; done'`, 'claude'],
  ["cat >brief <<'EOF'\nit's here\nEOF\ncursor-agent -p <brief", 'cursor'],
])('%j starts %s', (command, agent) => expect(rawRun(command)).toBe(agent));

test.each([
  'codex login && claude --version && codex exec --help',
  'git commit -m "Stop using codex exec; claude -p too"',
  "grep -r 'claude -p' docs # codex exec",
  "echo '$(codex exec)'",
  'cat >notes <<EOF\ncodex exec hi\nEOF',
  'muster delegate codex exec',
  'constructor exec',
])('%j starts none', (command) => expect(rawRun(command)).toBeUndefined());

test('no text in quotes starts an agent, and none hides the command after it', () => {
  const pieces = fc.constantFrom('codex exec', ';', '\n', '$(', ')', '`', '"', '#', ' ', '\\', '|');
  const property = fc.property(fc.array(pieces), (words) => {
    expect(rawRun(`echo '${words.join('')}'`)).toBeUndefined();
    expect(rawRun(`echo '${words.join('')}'; claude -p hi`)).toBe('claude');
  });
  fc.assert(property, { seed: 8 });
});
