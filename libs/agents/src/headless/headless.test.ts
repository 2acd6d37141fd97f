import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { HEADLESS } from '../rules/headless.ts';
import { checkArguments } from './arguments.ts';
import { askModels, askWindows } from './ask.ts';
import { lineReader } from './events.ts';
import { readLogin } from './login.ts';
import { HeadlessRules } from './rules.ts';

const rules = (agent) => HeadlessRules.parse(HEADLESS[agent]);

function homeWith(files) {
  const home = mkdtempSync('/tmp/login-');
  onTestFinished(() => rmSync(home, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text, { mode: 0o755 });
  }
  return home;
}

function readAll(format, ...records) {
  const read = lineReader(format);
  const all = records.map((record) => read(JSON.stringify(record)));
  return { ...Object.assign({}, ...all), steps: all.flatMap(({ steps = [] }) => steps) };
}

test("only listed arguments pass, so none reaches the agent's sandbox or settings", () => {
  expect(checkArguments(rules('codex'), ['-c', 'model_reasoning_effort=high', '--model=big'])).toEqual({
    args: ['-c', 'model_reasoning_effort=high'],
    model: 'big',
  });
  for (const args of [
    ['-c', 'mcp_servers.x.command=sh'],
    ['-c', 'model_verbosity=low\nmodel=x'],
    ['-c', 'model=x'],
    ['-m', '--oss'],
    ['-m'],
    ['-c model_verbosity=', 'x'],
    ['resume'],
  ])
    expect(() => checkArguments(rules('codex'), args)).toThrow('A task cannot be given');
});

test("a login has the agent's own keys and providers, and none of the user's servers or hooks", () => {
  const HOME = homeWith({
    'elsewhere/config.toml':
      '\ufeffmodel = "big"\r\nnotify = ["x"]\r\n[mcp_servers.db]\r\nbase_url = "https://db.example"\r\nenv_key = "DB_KEY"\r\n[model_providers.own]\r\nbase_url = "https://llm.example:8443/v1"\r\nenv_key = "OWN_KEY"\r\n',
    'elsewhere/auth.json': '{"tokens":{"refresh_token":"r"}}',
    '.claude/.credentials.json': '{"claudeAiOauth":{"accessToken":"a"},"mcpOAuth":{"jira":"j"}}',
    '.config/opencode/opencode.jsonc':
      '{ // mine\n"mcp": {}, "provider": {"p": {"options": {"baseURL": "http://p.example/v1", "apiKey": "{env:OWN_KEY}",}}}, }',
  });
  const env = {
    HOME,
    CODEX_HOME: join(HOME, 'elsewhere'),
    OWN_KEY: '1',
    DB_KEY: '2',
    ANTHROPIC_API_KEY: '3',
  };
  const codex = readLogin(rules('codex'), env);
  expect(codex).toMatchObject({
    hosts: ['llm.example:8443', 'api.openai.com', 'chatgpt.com'],
    billedByCall: false,
  });
  expect(codex.files['.codex/config.toml']).toMatch(/^model = "big"(?![^]*(mcp|notify))/);
  expect([codex.env, readLogin(rules('opencode'), env).env]).toEqual([{ OWN_KEY: '1' }, { OWN_KEY: '1' }]);
  expect(readLogin(rules('claude'), env)).toEqual({
    env: { ANTHROPIC_API_KEY: '3' },
    files: { '.claude/.credentials.json': '{"claudeAiOauth":{"accessToken":"a"}}' },
    hosts: ['api.anthropic.com'],
    billedByCall: true,
  });
});

test('a broken settings file is named, and not quoted', () => {
  const HOME = homeWith({ '.claude.json': '{"primaryApiKey": sk-secret' });
  expect(() => readLogin(rules('claude'), { HOME })).toThrow(
    /^\S+\.claude\.json has a syntax error(?!.*secret)/,
  );
});

test("Cursor's events and models read as its documentation gives them", async () => {
  const usage = { inputTokens: 10, outputTokens: 5, cacheReadTokens: 7, cacheWriteTokens: 2 };
  expect(
    readAll(
      'cursor',
      { type: 'system', subtype: 'init', session_id: 's', model: 'Auto' },
      { type: 'tool_call', subtype: 'started', tool_call: { writeToolCall: { args: { path: 'a.txt' } } } },
      { type: 'tool_call', subtype: 'completed', tool_call: { writeToolCall: { args: { path: 'a.txt' } } } },
      { type: 'result', subtype: 'success', is_error: false, result: 'Done.', usage },
    ),
  ).toMatchObject({
    model: 'Auto',
    answer: 'Done.',
    steps: [{ kind: 'edit', text: 'a.txt' }],
    tokens: { input: 12, cached: 7, output: 5 },
  });
  const cwd = homeWith({
    cursor: "#!/bin/sh\nprintf 'Available models\\n\\nauto - Auto\\nbig-2.5 - Big\\n'",
  });
  expect(
    await askModels(rules('cursor'), { start: [join(cwd, 'cursor')], env: {}, cwd, timeoutMs: 20_000 }),
  ).toEqual(['auto', 'big-2.5']);
});

test("Codex's windows are read from its server's answer", async () => {
  const primary = { usedPercent: 34, windowDurationMins: 300, resetsAt: 1_800_000_000 };
  const answer = JSON.stringify({ id: 2, result: { rateLimits: { primary, secondary: null } } });
  const cwd = homeWith({
    codex: `#!/bin/sh\nwhile read -r line; do case $line in *account/rateLimits/read*) echo '${answer}';; esac; done`,
  });
  expect(await askWindows({ start: [join(cwd, 'codex')], env: {}, cwd, timeoutMs: 20_000 })).toEqual([
    { minutes: 300, usedPercent: 34, resetsAt: '2027-01-15T08:00:00.000Z' },
  ]);
});

test.each([
  ['claude', { type: 'result', subtype: 'success', is_error: true, result: 'No credit' }],
  ['codex', { type: 'turn.failed', error: { message: 'No credit' } }],
  ['gemini', { type: 'result', status: 'error', error: { message: 'No credit' } }],
  ['opencode', { type: 'error', error: { name: 'APIError', data: { message: 'No credit' } } }],
])("%s's error is a failure", (format, record) => {
  expect(readAll(format, record).failure).toBe('No credit');
});

test('no line makes a reader throw, or give a count that is no number', () => {
  const types = fc.constantFrom(
    'system',
    'assistant',
    'result',
    'tool_call',
    'item.started',
    'turn.completed',
    'message',
    'tool_use',
    'step_finish',
    'error',
  );
  const fields = fc.dictionary(
    fc.constantFrom('message', 'item', 'part', 'usage', 'stats', 'modelUsage', 'tool_call', 'error'),
    fc.jsonValue({ maxDepth: 2 }),
  );
  const line = fc.oneof(
    fc.string(),
    fc.json(),
    fc.tuple(types, fields).map(([type, rest]) => JSON.stringify({ type, ...rest })),
  );
  const readers = [...Object.keys(HEADLESS), 'text'].map(lineReader);
  const sound = (text) =>
    readers.every((read) => Object.values(read(text).tokens ?? {}).every(Number.isFinite));
  fc.assert(fc.property(line, sound), { seed: 1, numRuns: 500 });
});
