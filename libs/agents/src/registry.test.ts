import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { findAgent, loadRegistry, recognise } from './registry.ts';

const folder = mkdtempSync(join(tmpdir(), 'registry-'));
const path = join(folder, 'agents.toml');
afterAll(() => rmSync(folder, { recursive: true }));

function load(text) {
  writeFileSync(path, text);
  return loadRegistry(path);
}

const builtIn = loadRegistry(join(folder, 'absent.toml'));
const added = ({ manifests }) => manifests.slice(builtIn.manifests.length).map(({ id }) => id);

test('with no file there are twelve agents, four of them verified, and each can be resumed', () => {
  expect(builtIn.problems).toEqual([]);
  expect(builtIn.manifests.filter(({ resume }) => resume)).toHaveLength(12);
  const verified = builtIn.manifests.filter((manifest) => manifest.verified).map(({ id }) => id);
  expect(verified).toEqual(['claude', 'codex', 'gemini', 'opencode']);
});

test('a heading alone adds an agent', () => {
  expect(findAgent(load('[goose]'), 'Goose')).toMatchObject({
    label: 'goose',
    command: ['goose'],
    prompt: 'typed',
  });
});

test('an entry changes only what it names in a built-in agent', () => {
  const claude = findAgent(
    load('[claude]\nargs = ["--model", "opus"]\nmodes.safe.args = ["--safe"]'),
    'claude',
  );
  const original = findAgent(builtIn, 'claude');
  const modes = { ...original.modes, safe: { summary: '', args: ['--safe'], env: {} } };
  expect(claude).toEqual({ ...original, args: ['--model', 'opus'], modes });
});

test('an agent that extends another has its rules, and leaves it alone', () => {
  const registry = load('[work]\nextends = "claude"\nenv.CLAUDE_CONFIG_DIR = "/work"');
  const { status } = findAgent(builtIn, 'claude');
  expect(findAgent(registry, 'work')).toMatchObject({
    id: 'work',
    command: ['claude'],
    hooks: 'claude',
    status,
  });
  expect(findAgent(registry, 'claude').env).toEqual({});
  expect(recognise(registry.manifests, ['claude']).id).toBe('claude');
});

test('a byte-order mark and CRLF change nothing', () => {
  const text = '[one]\nlabel = "One"\n\n[two]\nargs = 3\n';
  expect(load(`\ufeff${text.replaceAll('\n', '\r\n')}`)).toEqual(load(text));
});

test.each([
  ['a misspelt key', 'label = "x"\ncomand = "x"', 5, 'bad.comand: no such key. Did you mean "command"?'],
  ['a wrong type', '\nargs = "--fast"', 5, 'bad.args: Invalid input: expected array, received string.'],
  ['a prompt with no place', 'prompt = ["-p"]', 4, '{prompt}'],
  ['an unknown parent', 'extends = "claud"', 4, 'Did you mean "claude"?'],
  ['a mistake in a table below', 'label = "x"\n[bad.modes.fast]\nargs = [1]', 6, 'bad.modes.fast.args.0'],
  ['an unclosed string', 'label = "x', 4, ''],
  ['an unclosed list', 'args = ["x",', 4, ''],
  ['a key set twice', 'label = "x"\nlabel = "y"', 5, 'already defined'],
])('%s is reported with its line, and costs only that agent', (_, body, line, reason) => {
  const registry = load(`[before]\n\n[bad]\n${body}\n\n[after]\nlabel = "After"\n`);
  expect(registry.problems).toEqual([{ agent: 'bad', line, message: expect.stringContaining(reason) }]);
  expect(added(registry)).toEqual(['before', 'after']);
  expect(() => findAgent(registry, 'bad')).toThrow(`${path}:${line}: `);
});

test('a built-in agent whose entry is broken is not launched without it, but keeps its rules', () => {
  const registry = load('[codex]\narg = ["--sandbox", "read-only"]');
  expect(() => findAgent(registry, 'codex')).toThrow('Did you mean "args"? Fix that to run codex.');
  expect(recognise(registry.manifests, ['codex'])).toEqual(findAgent(builtIn, 'codex'));
});

test.each(['label =\u00a0"Bot"', 'label = “Bot”'])(
  'text pasted from a page, as in %s, is told why it fails',
  (line) => {
    expect(load(`[bot]\n${line}`).problems).toMatchObject([
      { line: 2, message: expect.stringContaining('curly quotes or no-break spaces') },
    ]);
  },
);

test('a list of agents is told what the form is', () => {
  expect(load('[[agents]]\nid = "x"').problems[0].message).toContain('under a heading like [myagent]');
});

test('a file that is huge, or a folder, is named and leaves the built-in agents', () => {
  for (const registry of [load('#'.repeat(1 << 20)), loadRegistry(folder)]) {
    expect(registry.manifests).toEqual(builtIn.manifests);
    expect(registry.problems[0].message).toMatch(/^\/.+: cannot be read: /);
  }
});

test('no text makes loading throw, lose a built-in agent or print a control character', () => {
  const pieces = [
    '[a]',
    '[claude]',
    '[[a.b]]',
    '[a',
    'args = [',
    ']',
    '"""',
    'x.y = 1',
    '["\\u001b"]',
    '[__proto__]',
  ];
  const line = fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary', maxLength: 8 }));
  const property = fc.property(fc.array(line), (lines) => {
    const { manifests, problems } = load(lines.join('\n'));
    expect(manifests.length).toBeGreaterThanOrEqual(12);
    for (const { message } of problems) expect(message).not.toMatch(/\p{Cc}/u);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('an unknown agent gets a suggestion, or the way to run a command', () => {
  expect(() => findAgent(builtIn, 'cluade')).toThrow('There is no agent "cluade". Did you mean "claude"?');
  expect(() => findAgent(builtIn, 'python3')).toThrow('put -- before it');
});

test.each([
  ['claude --resume', 'claude'],
  ['/opt/lib/node_modules/@anthropic-ai/claude-code/bin/claude.exe', 'claude'],
  ['node /usr/local/bin/gemini -y', 'gemini'],
  ['/usr/bin/node --max-old-space-size=8000 /x/node_modules/@google/gemini-cli/bundle/gemini.js', 'gemini'],
  ['/opt/venv/bin/python3.12 -m aider', 'aider'],
  ['cursor-agent', 'cursor'],
  ['vim claude', undefined],
  ['node pi.js', undefined],
  ['bash', undefined],
])('the command line "%s" is %s', (line, id) => {
  expect(recognise(builtIn.manifests, line.split(' '))?.id).toBe(id);
});
