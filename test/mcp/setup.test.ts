import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../rig/test.ts';

const THEIR_HOOK = '{ "matcher": "Bash", "hooks": [ { "type": "command", "command": "theirs" } ] }';
const SETTINGS = `\ufeff{\r\n\t"model":  "opus",\r\n\t"hooks": {"PreToolUse": [${THEIR_HOOK}], "Stop": []}\r\n}`;

/** Every name below the user's home, with its mode and its bytes or where it links to. */
function snapshot({ userHome }) {
  const describe = (path) => {
    const stat = lstatSync(path);
    return [
      stat.mode,
      stat.isSymbolicLink() ? readlinkSync(path) : stat.isFile() && readFileSync(path, 'latin1'),
    ];
  };
  return Object.fromEntries(
    readdirSync(userHome, { recursive: true }).map((name) => [name, describe(join(userHome, name))]),
  );
}

function furnish(rig) {
  for (const name of ['claude', 'codex', 'gemini', 'opencode', 'cursor-agent']) rig.program(name, 'exit 1');
  const at = (path) => join(rig.userHome, path);
  rig.write(at('.claude.json'), '{"numStartups":3,"mcpServers":{"theirs":{"command":"x"}}}', 0o600);
  rig.write(at('.claude/skills/theirs/SKILL.md'), 'Theirs');
  symlinkSync(rig.write(at('dotfiles/claude.json'), SETTINGS, 0o664), at('.claude/settings.json'));
  rig.write(at('.codex/config.toml'), '# Mine\nmodel = "o"\n\n[mcp_servers.theirs]\ncommand = "x"');
  rig.write(at('.config/opencode/opencode.jsonc'), '{\n  // Mine\n  "share": "disabled", // Too\n}\n');
  return { at, read: (path) => readFileSync(at(path), 'utf8') };
}

test("set-up twice and then uninstall gives back the user's files byte for byte", async ({ rig }) => {
  const { at, read } = furnish(rig);
  for (const name of ['systemctl', 'loginctl']) rig.program(name, 'exit 0');
  rig.write(at('.config/systemd/user/theirs.service'), '');
  rig.write(at('Library/LaunchAgents/theirs.plist'), '');
  const before = snapshot(rig);

  expect((await rig.ok('setup', '--yes')).split('\n')).toEqual([
    ...['claude', 'codex', 'gemini', 'opencode', 'cursor'].map((name) => `muster mcp install ${name}`),
    'muster skills install',
    'muster hook install',
  ]);
  await rig.ok('autostart', 'install');
  const after = snapshot(rig);
  expect(lstatSync(at('.claude/settings.json')).isSymbolicLink()).toBe(true);
  expect(JSON.parse(read('dotfiles/claude.json').slice(1)).hooks.PreToolUse).toHaveLength(2);
  expect(Object.keys(JSON.parse(read('.claude.json')).mcpServers)).toEqual(['theirs', 'muster']);
  expect(read('.agents/skills/muster-missions/SKILL.md')).toContain('# Missions');

  await rig.ok('setup', '--yes');
  const planned = await rig.json('uninstall', '--dry-run');
  expect(new Set(planned.map(({ part }) => part))).toEqual(
    new Set(['mcp', 'skills', 'hook', 'gemini', 'autostart']),
  );
  expect(snapshot(rig)).toEqual(after);

  await rig.ok('config', 'set', 'attach.prefix', 'ctrl-a');
  for (const command of ['setup', 'uninstall'])
    expect(await rig.musterWith({ env: { CLAUDECODE: '1' } }, command, '--yes')).toMatchObject({
      exitCode: 3,
    });
  await rig.ok('uninstall');
  expect(snapshot(rig)).toEqual(before);
  expect(await rig.ok('config', 'get', 'attach.prefix')).toBe('ctrl-a');
  expect(await rig.json('uninstall', '--dry-run')).toEqual([]);
});

test('an invalid file is named and untouched, and what the user changes after set-up stays', async ({
  rig,
}) => {
  const { at, read } = furnish(rig);
  rig.write(at('.claude.json'), '{\n"a": 1,,\n}');
  rig.write(at('.cursor/mcp.json'), '{"mcpServers":{"muster":{"command":"mine"}}}');
  const { exitCode, stderr } = await rig.muster('setup', '--yes');
  expect(exitCode).toBe(1);
  expect(stderr).toContain(`${at('.claude.json')} was left as it is: line 2 is not valid JSON.`);

  const settings = JSON.parse(read('.claude/settings.json').slice(1));
  rig.write(at('.claude/settings.json'), JSON.stringify({ ...settings, theme: 'dark' }));
  const later =
    '\n[mcp_servers.muster.tools.usage]\napproval_mode = "approve"\n\n# Later\n[tui]\nbell = true\n';
  rig.write(at('.codex/config.toml'), read('.codex/config.toml') + later);
  rig.write(at('.agents/skills/muster-delegate/SKILL.md'), 'My own words');
  await rig.ok('uninstall');

  expect(read('.claude.json')).toBe('{\n"a": 1,,\n}');
  expect(read('.cursor/mcp.json')).toContain('mine');
  expect(JSON.parse(read('.claude/settings.json'))).toEqual({
    ...JSON.parse(SETTINGS.slice(1)),
    theme: 'dark',
  });
  expect(read('.codex/config.toml')).toMatch(/command = "x"\s+# Later\n\[tui\]\nbell = true\n$/);
  expect(readdirSync(at('.agents/skills'))).toEqual(['muster-delegate']);
});

test('set-up asks on a terminal, and prints the command for each answer', async ({ rig }) => {
  for (const name of ['claude', 'codex']) rig.program(name, 'exit 1');
  const viewer = rig.viewer(['setup'], { cols: 120, rows: 60 });
  const answer = async (question, text) => {
    await viewer.waitFor(question);
    viewer.type(`${text}\r`);
  };
  await answer('`muster new` start', 'codx');
  await answer('Choose one of', 'Codex');
  await viewer.waitFor('muster config set workspaces.agent codex');
  await answer('Tasks a day', 'many');
  await answer('must be', '20');
  await viewer.waitFor('muster config set budgets.all.runs 20');
  viewer.type('\r'.repeat(5));
  await viewer.waitFor('To change it: muster config set budgets.codex.weekly 80');
  await answer('Give Claude Code', '');
  await answer('Give Codex', 'y');
  await answer('Copy them', 'n');
  await answer('Point Claude Code', 'yes');
  await viewer.waitFor('muster doctor');
  expect((await rig.json('uninstall', '--dry-run')).map(({ part }) => part)).toEqual(['mcp', 'hook']);
  expect(await rig.ok('config', 'get', 'workspaces.agent')).toBe('codex');
  expect(existsSync(join(rig.userHome, '.claude.json'))).toBe(false);
});

test('with the hook, the real Claude Code is pointed from a raw run to Muster, and has the tools outside it', async ({
  rig,
  agent,
}) => {
  const model = await agent('claude');
  rig.program('codex', 'touch "ran-$1"');
  await rig.ok('hook', 'install');
  await rig.ok('mcp', 'install', 'claude');
  model.script(
    { run: 'codex exec "Write tests"' },
    { run: 'codex login' },
    { mcp: 'skills', load: true },
    { mcp: 'skills' },
    { say: 'Done.' },
  );
  await rig.run(['claude', '-p', 'Go', '--allowedTools', 'Bash,mcp__muster']);
  const { results } = model.requests.at(-1);
  expect(results[0]).toContain('muster delegate codex');
  expect(results.at(-1)).toContain('muster-second-opinion');
  expect(readdirSync(rig.cwd)).toEqual(['ran-login']);
});
