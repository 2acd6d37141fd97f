import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as z from 'zod';
import type { Variables } from '../installed.ts';

const Config = z.looseObject({ plugin: z.array(z.unknown()).default([]) });

/** A launch from inside another session inherits that one's plugin, perhaps of an older build. */
const isOurs = (plugin: unknown): boolean => String(plugin).endsWith('/hooks/opencode.mjs');

/** Adds the plugin to the configuration that OpenCode reads from a variable, and keeps what the user has there. */
export function opencodeVariables(hooksDir: string, env: Variables): Record<string, string> {
  try {
    const config = Config.parse(JSON.parse(env.OPENCODE_CONFIG_CONTENT || '{}'));
    const ours = pathToFileURL(join(hooksDir, 'opencode.mjs')).href;
    const plugin = [...config.plugin.filter((entry) => !isOurs(entry)), ours];
    return { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, plugin }) };
  } catch {
    // OpenCode also takes JSON with comments. The user's configuration counts for more than our hooks.
    return {};
  }
}
