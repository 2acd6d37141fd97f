import type { Detail } from '@muster/protocol/status';
import { printable, shorten } from '@muster/protocol/text';

const MAX_LENGTH = 120;
const MAX_OPTIONS = 9;
/** Well past `MAX_LENGTH`, so that a secret which starts in what is kept is seen whole. */
const MAX_SEARCHED = 1000;

const NAME = String.raw`[\w-]{0,40}(?:pass|pwd|secret|token|key|auth|credential|cookie|signature)[\w-]{0,40}`;
const VALUE = String.raw`(?:(?:bearer|basic|token) +)?(?:"[^"]*"?|'[^']*'?|[^\s"'&]+)`;

/** Each keeps its first group. They mask too much rather than too little. */
const SECRETS = [
  new RegExp(String.raw`(${NAME}["']? *[=:] *|(?<!\S)--?${NAME} +|\bbearer +)${VALUE}`, 'gi'),
  /(:\/\/)[^\s/]+(?=@)/g,
  /((?<!\S)(?:-u|--user)[ =]?)\S+:\S+/g,
  /(\b(?:mysql\w*|mariadb|sshpass|login)\b[^|;&]* -p ?)\S+/g,
  /(-----BEGIN ).*/g,
  /()\b(?:(?:sk|pk|rk|gh[opsur]|github_pat|glpat|xox\w|npm|hf)[-_]|AKIA|AIza|eyJ)[\w.-]{8,}/g,
  /()(?<![\w+=-])(?=[\w+=-]*\d)(?=[\w+=-]*[a-z])[\w+=-]{24,}/gi,
];

/** The text without what looks like a password, a key or a token. */
export function withoutSecrets(text: string): string {
  return SECRETS.reduce((rest, secret) => rest.replace(secret, '$1***'), text);
}

/** One short line of that. */
export function masked(text: string): string {
  return shorten(withoutSecrets(printable(text.slice(0, MAX_SEARCHED))), MAX_LENGTH);
}

/** A detail as observers, logs and webhooks may have it. */
export function maskedDetail({
  text,
  tool,
  command,
  question,
  options,
  whole: _whole,
  ...rest
}: Detail): Detail {
  return {
    ...rest,
    text: masked(text),
    tool: tool && masked(tool),
    command: command && masked(command),
    question: question && masked(question),
    options: options?.slice(0, MAX_OPTIONS).map(masked),
  };
}
