import type * as z from 'zod';
import type { HeadlessRules } from '../headless/rules.ts';

/**
 * The hosts that renew a Claude or a ChatGPT login are left out on purpose: a renewal spends the refresh token,
 * and the new one would be thrown away with the task's home.
 */
export const HEADLESS = {
  claude: {
    args: [
      '--print',
      '--output-format=stream-json',
      '--verbose',
      '--permission-mode=bypassPermissions',
      '--strict-mcp-config',
      '--disallowedTools=WebFetch,WebSearch',
    ],
    env: { IS_SANDBOX: '1', CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
    events: 'claude',
    model: '--model',
    models: ['opus', 'sonnet', 'haiku'],
    allow: ['--effort ', '--max-turns ', '--max-budget-usd '],
    hosts: ['api.anthropic.com'],
    variables: ['ANTHROPIC_*', 'CLAUDE_CODE_OAUTH_TOKEN', 'CLAUDE_CODE_MAX_*'],
    billed: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'],
    files: [
      {
        path: '.claude/.credentials.json',
        moved: ['CLAUDE_CONFIG_DIR', '.credentials.json'],
        keys: ['claudeAiOauth'],
        subscription: 'claudeAiOauth',
      },
      { path: '.claude.json', moved: ['CLAUDE_CONFIG_DIR', '.claude.json'], keys: ['primaryApiKey'] },
      { path: '.claude/settings.json', moved: ['CLAUDE_CONFIG_DIR', 'settings.json'], keys: ['model'] },
    ],
  },
  codex: {
    args: [
      'exec',
      '--json',
      '--dangerously-bypass-approvals-and-sandbox',
      '--skip-git-repo-check',
      '--disable=plugins',
      '--config=web_search="disabled"',
      '--config=analytics.enabled=false',
    ],
    events: 'codex',
    model: '--model',
    models: 'codex',
    allow: ['-c model_reasoning_effort=', '-c model_reasoning_summary=', '-c model_verbosity='],
    hosts: ['api.openai.com', 'chatgpt.com'],
    variables: ['OPENAI_*', 'CODEX_API_KEY'],
    billed: ['CODEX_API_KEY'],
    files: [
      { path: '.codex/auth.json', moved: ['CODEX_HOME', 'auth.json'], subscription: 'refresh_token' },
      {
        path: '.codex/config.toml',
        moved: ['CODEX_HOME', 'config.toml'],
        keys: ['model', 'model_provider', 'model_providers', 'model_reasoning_effort', 'openai_base_url'],
      },
    ],
    windows: 'codex',
  },
  gemini: {
    args: ['--output-format=stream-json', '--approval-mode=yolo', '--skip-trust'],
    // It would start itself a second time, only to ask for more memory.
    env: { GEMINI_CLI_NO_RELAUNCH: 'true' },
    events: 'gemini',
    model: '--model',
    models: ['auto', 'pro', 'flash', 'flash-lite'],
    hosts: ['generativelanguage.googleapis.com', 'cloudcode-pa.googleapis.com', 'oauth2.googleapis.com'],
    variables: ['GEMINI_API_KEY', 'GEMINI_MODEL', 'GOOGLE_GEMINI_BASE_URL', 'GOOGLE_CLOUD_PROJECT'],
    billed: ['GEMINI_API_KEY'],
    files: [
      {
        path: '.gemini/oauth_creds.json',
        moved: ['GEMINI_CLI_HOME', '.gemini/oauth_creds.json'],
        subscription: 'refresh_token',
      },
      {
        path: '.gemini/settings.json',
        moved: ['GEMINI_CLI_HOME', '.gemini/settings.json'],
        keys: ['security.auth', 'model', 'privacy'],
      },
    ],
  },
  opencode: {
    args: ['run', '--format=json', '--auto', '--pure', '--title=task'],
    env: { OPENCODE_DISABLE_AUTOUPDATE: '1', OPENCODE_DISABLE_LSP_DOWNLOAD: '1' },
    events: 'opencode',
    model: '--model',
    models: { args: ['models'] },
    allow: ['--variant '],
    // In a new home it would fetch the package that plugins are written with.
    extras: { '.config/opencode/.npmrc': 'offline=true\n' },
    hosts: [
      'opencode.ai',
      'models.dev',
      'api.anthropic.com',
      'api.openai.com',
      'chatgpt.com',
      'generativelanguage.googleapis.com',
      'api.githubcopilot.com',
      'openrouter.ai',
    ],
    variables: ['OPENCODE_API_KEY', 'OPENCODE_DISABLE_*'],
    files: [
      { path: '.local/share/opencode/auth.json', moved: ['XDG_DATA_HOME', 'opencode/auth.json'] },
      ...['opencode.json', 'opencode.jsonc'].map((name) => ({
        path: `.config/opencode/${name}`,
        moved: ['XDG_CONFIG_HOME', `opencode/${name}`] as [string, string],
        keys: ['model', 'small_model', 'provider', 'enabled_providers', 'disabled_providers'],
      })),
    ],
  },
  cursor: {
    args: ['--print', '--output-format=stream-json', '--force', '--trust', '--sandbox=disabled'],
    events: 'cursor',
    model: '--model',
    models: { args: ['models'] },
    hosts: ['*.cursor.sh'],
    variables: ['CURSOR_API_KEY'],
    files: [
      { path: '.config/cursor/auth.json', moved: ['XDG_CONFIG_HOME', 'cursor/auth.json'], subscription: '' },
    ],
  },
} satisfies Record<string, z.input<typeof HeadlessRules>>;
