/** The real agents at pinned releases, and what each needs to run with no account against the mock model. */
import { existsSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { API_KEY } from './model/server.ts';
import { CACHE } from './paths.ts';

export const RELEASES = {
  claude: { id: 'claude', npm: '@anthropic-ai/claude-code', version: '2.1.358' },
  /** It has no OSC 7501 and no Interrupt hook. */
  'old-claude': { id: 'claude', npm: '@anthropic-ai/claude-code', version: '2.1.287' },
  codex: { id: 'codex', npm: '@openai/codex', version: '0.177.4' },
  gemini: { id: 'gemini', npm: '@google/gemini-cli', version: '0.72.0' },
  opencode: { id: 'opencode', npm: 'opencode-ai', version: '1.19.5' },
} as const;

export type Release = keyof typeof RELEASES;

export function folderOf(release: Release) {
  return join(CACHE, 'agents', `${RELEASES[release].id}-${RELEASES[release].version}`);
}

export function programOf(release: Release) {
  return join(folderOf(release), 'node_modules/.bin', RELEASES[release].id);
}

/** Why a real agent must not run here, if it must not. */
export function obstacleTo(release: Release) {
  if (process.platform !== 'linux') return 'real agents run only in a network namespace, which needs Linux';
  // With loopback alone in a machine's own namespace, its other local servers could still be reached.
  if (!process.env.MUSTER_TEST_NAMESPACE || Object.keys(networkInterfaces()).join() !== 'lo') {
    return 'real agents run only in the network namespace that `npm test` makes';
  }
  return existsSync(programOf(release)) ? undefined : `${release} is not in .cache; \`npm test\` fetches it`;
}

interface Setup {
  env: Record<string, string>;
  /** By their paths below the home folder. */
  files: Record<string, string | object>;
}

/** Each trusts `folder`, and asks before it edits or runs anything. */
export const SETUPS: Record<(typeof RELEASES)[Release]['id'], (url: string, folder: string) => Setup> = {
  claude: (url, folder) => ({
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: API_KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_MAX_RETRIES: '1',
      DISABLE_AUTOUPDATER: '1',
    },
    files: {
      '.claude.json': {
        hasCompletedOnboarding: true,
        hasSeenAutoDefaultNudge: true,
        customApiKeyResponses: { approved: [API_KEY.slice(-20)], rejected: [] },
        projects: { [folder]: { hasTrustDialogAccepted: true } },
      },
      '.claude/settings.json': { permissions: { defaultMode: 'default' } },
    },
  }),

  codex: (url, folder) => ({
    env: { MOCK_API_KEY: API_KEY },
    files: {
      '.codex/config.toml': `model = "mock-model"
model_provider = "mock"
sandbox_mode = "read-only"
approval_policy = "on-request"
check_for_update_on_startup = false
tui = { show_tooltips = false, screen_reader_detection_done = true }
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features = { plugins = false, daemon_updates = false }
model_providers.mock = { name = "mock", base_url = "${url}/v1", env_key = "MOCK_API_KEY", wire_api = "responses" }

[projects."${folder}"]
trust_level = "trusted"
`,
    },
  }),

  gemini: (url, folder) => ({
    env: { GEMINI_API_KEY: API_KEY, GOOGLE_GEMINI_BASE_URL: url, GEMINI_MODEL: 'gemini-2.5-flash' },
    files: {
      '.gemini/trustedFolders.json': { [folder]: 'TRUST_FOLDER' },
      '.gemini/settings.json': {
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      },
    },
  }),

  opencode: (url) => ({
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      npm_config_offline: 'true',
    },
    files: {
      '.config/opencode/opencode.json': {
        $schema: 'https://opencode.ai/config.json',
        autoupdate: false,
        share: 'disabled',
        model: 'mock/mock-model',
        enabled_providers: ['mock'],
        permission: { bash: 'ask', edit: 'ask' },
        provider: {
          mock: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: API_KEY },
            models: { 'mock-model': { tool_call: true, limit: { context: 128_000, output: 8000 } } },
          },
        },
      },
    },
  }),
};
