import type { ManifestInput } from './manifest.ts';
import { claudeRules } from './rules/claude.ts';
import { codexRules } from './rules/codex.ts';
import { DRIVING } from './rules/driving.ts';
import { geminiRules } from './rules/gemini.ts';
import { HEADLESS } from './rules/headless.ts';
import { opencodeRules } from './rules/opencode.ts';

/** Each of these runs in the tests, against a mock of its model. */
const VERIFIED: ManifestInput[] = [
  {
    id: 'claude',
    label: 'Claude Code',
    command: 'claude',
    prompt: ['--', '{prompt}'],
    brief: ['--append-system-prompt={brief}'],
    mcp: ['--mcp-config={config}'],
    resume: ['--resume', '{id}'],
    picker: ['--resume'],
    once: ['--resume=', '-r=', '--continue', '-c', '--session-id=', '--fork-session', '--from-pr='],
    transcript: 'claude',
    modes: {
      ask: { summary: 'Asks before edits and commands', args: ['--permission-mode', 'manual'] },
      edit: { summary: 'Edits freely, asks before commands', args: ['--permission-mode', 'acceptEdits'] },
      plan: { summary: 'Reads and plans, changes nothing', args: ['--permission-mode', 'plan'] },
      auto: { summary: 'A model decides what to ask about', args: ['--permission-mode', 'auto'] },
      yolo: { summary: 'Never asks', args: ['--permission-mode', 'bypassPermissions'] },
    },
    remember: ['CLAUDE_CONFIG_DIR'],
    hooks: 'claude',
    verified: ['2.1.287', '2.1.358'],
    install: 'npm install -g @anthropic-ai/claude-code',
    status: claudeRules,
    driving: DRIVING.claude,
    headless: HEADLESS.claude,
  },
  {
    id: 'codex',
    label: 'Codex',
    command: 'codex',
    prompt: ['--', '{prompt}'],
    brief: 'codex',
    mcp: 'codex',
    resume: ['resume', '{id}'],
    picker: ['resume'],
    once: ['resume=', 'fork=', '--last', '--all', '--image=', '-i='],
    transcript: 'codex',
    modes: {
      ask: {
        summary: 'Read-only sandbox, asks to change anything',
        args: ['--sandbox', 'read-only', '--ask-for-approval', 'on-request'],
      },
      edit: {
        summary: 'Sandbox that can write the folder, asks to leave it',
        args: ['--sandbox', 'workspace-write', '--ask-for-approval', 'on-request'],
      },
      auto: { summary: 'The same sandbox, and a model decides on leaving it', args: ['--approve-for-me'] },
      yolo: { summary: 'No sandbox, never asks', args: ['--dangerously-bypass-approvals-and-sandbox'] },
    },
    remember: ['CODEX_HOME'],
    hooks: 'codex',
    verified: ['0.177.4', '0.177.4'],
    install: 'npm install -g @openai/codex',
    status: codexRules,
    driving: DRIVING.codex,
    headless: HEADLESS.codex,
  },
  {
    id: 'gemini',
    label: 'Gemini CLI',
    command: 'gemini',
    prompt: ['--prompt-interactive={prompt}'],
    trust: 'gemini',
    resume: ['--resume', '{id}'],
    begin: ['--session-id', '{id}'],
    once: ['--resume=', '-r=', '--session-id=', '--session-file=', '--prompt-interactive=', '-i='],
    transcript: 'gemini',
    modes: {
      ask: { summary: 'Asks before edits and commands', args: ['--approval-mode', 'default'] },
      edit: { summary: 'Edits freely, asks before commands', args: ['--approval-mode', 'auto_edit'] },
      plan: { summary: 'Reads and plans, changes nothing', args: ['--approval-mode', 'plan'] },
      sandbox: { summary: "Runs in Gemini's own sandbox", args: ['--sandbox'] },
      yolo: { summary: 'Never asks', args: ['--approval-mode', 'yolo'] },
    },
    remember: ['GEMINI_CLI_HOME'],
    hooks: 'gemini',
    verified: ['0.72.0', '0.72.0'],
    install: 'npm install -g @google/gemini-cli',
    status: geminiRules,
    driving: DRIVING.gemini,
    headless: HEADLESS.gemini,
  },
  {
    id: 'opencode',
    label: 'OpenCode',
    command: 'opencode',
    prompt: ['--prompt={prompt}'],
    brief: { variable: 'MUSTER_BRIEF' },
    mcp: 'opencode',
    resume: ['--session', '{id}'],
    once: ['--session=', '-s=', '--continue', '-c', '--fork', '--prompt='],
    transcript: 'opencode',
    modes: {
      ask: {
        summary: 'Asks before edits and commands',
        env: { OPENCODE_PERMISSION: '{"edit":"ask","bash":"ask"}' },
      },
      edit: {
        summary: 'Edits freely, asks before commands',
        env: { OPENCODE_PERMISSION: '{"edit":"allow","bash":"ask"}' },
      },
      plan: {
        summary: 'Reads and plans, asks before commands',
        args: ['--agent', 'plan'],
        env: { OPENCODE_PERMISSION: '{"bash":"ask"}' },
      },
      yolo: { summary: 'Never asks', args: ['--auto'] },
    },
    remember: ['XDG_DATA_HOME'],
    hooks: 'opencode',
    verified: ['1.19.5', '1.19.5'],
    install: 'npm install -g opencode-ai',
    status: opencodeRules,
    driving: DRIVING.opencode,
    headless: HEADLESS.opencode,
  },
];

/** Written from their makers' documentation, and never run. */
const UNVERIFIED: Omit<ManifestInput, 'status'>[] = [
  {
    id: 'cursor',
    label: 'Cursor',
    command: ['cursor-agent', 'agent'],
    prompt: ['{prompt}'],
    resume: ['--resume', '{id}'],
    headless: HEADLESS.cursor,
  },
  { id: 'amp', label: 'Amp', command: 'amp', prompt: 'stdin', resume: ['threads', 'continue', '{id}'] },
  {
    id: 'copilot',
    label: 'Copilot',
    command: 'copilot',
    prompt: ['-i', '{prompt}'],
    resume: ['--resume', '{id}'],
  },
  { id: 'grok', label: 'Grok', command: 'grok', prompt: ['{prompt}'], resume: ['-r', '{id}'] },
  { id: 'kimi', label: 'Kimi Code', command: 'kimi', resume: ['--session', '{id}'] },
  { id: 'crush', label: 'Crush', command: 'crush', resume: ['--session', '{id}'] },
  { id: 'pi', label: 'Pi', command: 'pi', prompt: ['{prompt}'], resume: ['--session', '{id}'] },
  // Aider has no ids: a conversation is its history file.
  {
    id: 'aider',
    label: 'Aider',
    command: 'aider',
    resume: ['--restore-chat-history', '--chat-history-file={id}'],
  },
];

export const BUILT_IN: readonly ManifestInput[] = [
  ...VERIFIED,
  ...UNVERIFIED.map((manifest) => ({ ...manifest, status: {} })),
  // Named outright, so that an agent is still recognised when agents.toml points its command at a wrapper.
].map((manifest) => ({ ...manifest, version: ['--version'], processes: [manifest.command].flat() }));
