/** Fixed rules that say where a reviewer should look first. They find places, not faults. */
import type { ReviewFile, Risk } from '@muster/protocol/review';
import { INVISIBLE } from '@muster/protocol/text';
import { addedLines } from './patch.ts';

type Rule<Test> = [kind: Risk['kind'], what: string, test: Test];

/** Enough of a line to know it by. */
const EXCERPT = 160;

export const SECRET =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY|\b(AKIA[0-9A-Z]{16}|gh[pousr]_\w{30}|github_pat_\w{30}|sk-[\w-]{30}|xox[abp]-[\w-]{20})|(password|secret|token|api_?key)["']? ?[:=] ?["'][^"'\s]{12,200}["']/i;

export const SECRET_FILES =
  /(^|\/)(\.env(\.(?!example|sample|template)\w+)?|id_(rsa|ed25519))$|\.(pem|p12|key)$/i;
export const INSTRUCTIONS =
  /(^|\/)((CLAUDE|AGENTS|GEMINI)\.md$|\.mcp\.json$|\.(claude|codex|gemini|cursor|muster)\/)/i;

const PATH_RULES: Rule<RegExp>[] = [
  ['security', 'file of secrets', SECRET_FILES],
  [
    'security',
    'sign-in or permissions',
    /(^|[/_.-])(o?auth[nz]?|authenticat\w+|authoriz\w+|login|permissions?|crypto)[/_.-]/i,
  ],
  ['security', 'instructions for agents', INSTRUCTIONS],
  ['data', 'migration or schema', /(^|\/)(migrations?\/|migrate\/|schema\.(sql|prisma|rb)$)/i],
  [
    'build',
    'continuous integration',
    /^(\.github\/(workflows|actions)\/|\.circleci\/|\.ci\/|\.gitlab-ci\.yml$|Jenkinsfile$)/i,
  ],
  [
    'build',
    'runs at build, commit or deploy',
    /(^|\/)(Dockerfile[^/]*|(docker-)?compose\.ya?ml|Makefile|\.husky\/.+|\.pre-commit-config\.yaml|[^/]+\.(tf|service|plist))$/i,
  ],
  [
    'dependencies',
    'package manifest',
    /(^|\/)(package\.json|requirements[^/]*\.txt|pyproject\.toml|Cargo\.toml|go\.mod|Gemfile|pom\.xml|build\.gradle(\.kts)?|Package\.swift|composer\.json|\.gitmodules)$/i,
  ],
];

/** For a line of any file. */
const TEXT_RULES: Rule<RegExp>[] = [
  ['security', 'invisible characters', INVISIBLE],
  ['security', 'looks like a secret', SECRET],
  ['build', 'conflict marker', /^(<{7}|>{7}) /],
];

const ROLE_RULES: Record<ReviewFile['role'], Rule<RegExp>[]> = {
  code: [
    [
      'security',
      'runs text as code',
      /\beval\(|new Function\(|dangerouslySetInnerHTML|\.innerHTML ?=|pickle\.loads?\(/,
    ],
    [
      'security',
      'turns off TLS checks',
      /rejectUnauthorized: ?false|verify ?= ?False|InsecureSkipVerify: ?true|curl .{0,80}--insecure/,
    ],
    ['data', 'changes stored data', /\b(DROP|ALTER|TRUNCATE) (TABLE|COLUMN|DATABASE)\b|\bDELETE FROM\b/i],
    [
      'side effects',
      'deletes files',
      /\brm -[rf]{2}\b|\b(rmSync|unlinkSync|rmtree|RemoveAll|remove_dir_all|fs\.(rm|unlink))\(/,
    ],
    [
      'side effects',
      'starts programs',
      /child_process|\b(subprocess\.\w+|os\.system|exec\.Command|Command::new|execa)\(/,
    ],
    [
      'side effects',
      'uses the network',
      /\b(fetch|urlopen|(requests|axios|http)\.(get|post|put|delete|request|Get|Post))\(/,
    ],
    [
      'concurrency',
      'threads or locks',
      /\b(R?W?Mutex|RwLock|Semaphore|synchronized|Atomics|threading\.\w+|thread::spawn|new Worker|go func)\b/,
    ],
  ],
  test: [
    [
      'tests',
      'skips or singles out tests',
      /\b(it|test|describe)\.(skip|only)\b|\bx(it|describe)\(|@(pytest\.mark\.|unittest\.)skip|\bt\.Skip|#\[ignore\]|@Disabled/,
    ],
  ],
  other: [['build', 'runs at install', /"(pre|post)?install": ?"/]],
};

/** Each rule speaks once for a file. Folded files are searched too, since a file can fold itself with a comment. */
export function risksOf({ path, kind: change, role, fold, hunks }: ReviewFile): Risk[] {
  const found: Risk[] = PATH_RULES.filter(([, , test]) => test.test(path)).map(([kind, what]) => ({
    kind,
    what,
    path,
    line: null,
  }));
  if (path.search(INVISIBLE) >= 0)
    found.push({ kind: 'security', what: 'invisible characters in its name', path, line: null });
  if (role === 'test' && change === 'deleted')
    found.push({ kind: 'tests', what: 'deleted test', path, line: null });

  const added = addedLines(hunks ?? '').map(({ number, text }) => ({
    number,
    text: number === 1 ? text.replace(/^\uFEFF/, '') : text,
  }));
  // Reformatted lines did all that before.
  for (const [kind, what, test] of [...TEXT_RULES, ...(fold === 'whitespace' ? [] : ROLE_RULES[role])]) {
    const line = added.find(({ text }) => text.search(test) >= 0);
    if (!line) continue;
    const start = Math.max(0, line.text.search(test) - EXCERPT / 2);
    const text = SECRET.test(line.text)
      ? null
      : line.text.slice(start, start + EXCERPT).replace(/^[ \t]+/, '');
    found.push({ kind, what, path, line: { number: line.number, text } });
  }
  return found;
}
