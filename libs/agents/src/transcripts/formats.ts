import type { Manifest } from '../manifest.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import type { TranscriptFormat } from './format.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';

export const FORMATS: Record<NonNullable<Manifest['transcript']>, TranscriptFormat> = {
  claude,
  codex,
  gemini,
  opencode,
};
