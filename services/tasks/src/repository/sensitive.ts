/** The files that configure tools or run code without being asked to, once they are in a checkout. */
import type { SensitiveFile } from '@muster/protocol/tasks';
import { INVISIBLE } from '@muster/protocol/text';

export interface Change {
  path: string;
  /** Git's, such as `100755`, after the change. */
  mode: string;
}

const MODES: Record<string, string> = { 120000: 'symbolic link', 160000: 'submodule', 100755: 'executable' };

/** Each is matched against the path with a slash before it, in any letter case. The first wins. */
const RULES: [why: string, test: RegExp][] = [
  [
    'instructs agents',
    /\/((CLAUDE|AGENTS|GEMINI)[^/]*\.md|\.mcp\.json|opencode\.jsonc?|\.(claude|codex|gemini|cursor|opencode|muster)\w*)(\/|$)/i,
  ],
  ['configures git', /\/(\.git(attributes|modules|ignore)|\.lfsconfig|HEAD)$/i],
  ['git hook', /\/(\.husky|\.?git-?hooks)\/|\/(\.pre-commit-config|\.?lefthook[^/]*)\.ya?ml$/i],
  [
    'runs in CI',
    /\/(\.github|\.circleci|\.buildkite|\.ci)\/|\/(\.gitlab-ci\.yml|azure-pipelines\.yml|Jenkinsfile)$/i,
  ],
  [
    'runs at install',
    /\/(package\.json|setup\.(py|cfg)|pyproject\.toml|requirements[^/]*\.txt|Pipfile|Cargo\.toml|go\.(mod|work)|Gemfile|composer\.json|binding\.gyp|deno\.jsonc?|[^/]+\.gemspec)$/i,
  ],
  [
    'chooses dependencies',
    /([.-]lock(\.json|\.yaml|b)?|\/npm-shrinkwrap\.json|\/go\.sum)$|\/node_modules\//i,
  ],
  [
    'runs at build',
    /\/((GNU)?Makefile|justfile|Rakefile|Taskfile\.ya?ml|CMakeLists\.txt|build\.rs|pom\.xml|Package\.swift|Dockerfile[^/]*|(docker-)?compose[^/]*\.ya?ml|[^/]+\.(mk|gradle(\.kts)?|csproj|nix|tf))$/i,
  ],
  [
    'loaded by tools',
    /(\.config\.[cm]?[jt]s|\.pth|\/(conftest|sitecustomize|noxfile)\.py|\/(tox\.ini|mise\.toml))$/i,
  ],
  ['configures tools', /\/\./],
];

/** `configured` has the values of the git settings that name programs, such as `./tools/filter.sh %f`. */
export function sensitiveFiles(changes: Change[], configured: string[]): SensitiveFile[] {
  const named = configured
    .flatMap((value) => value.split(/[\s"';|&!]+/))
    .map((word) => word.replace(/^\.\/|\/$/g, ''));
  const isNamed = (path: string): boolean => named.some((word) => word && `${path}/`.startsWith(`${word}/`));
  return changes.flatMap(({ path, mode }) => {
    const why =
      RULES.find(([, test]) => test.test(`/${path}`))?.[0] ??
      (isNamed(path) ? 'run by your git settings' : undefined) ??
      MODES[mode] ??
      (path.search(INVISIBLE) >= 0 ? 'invisible characters in its name' : undefined);
    return why ? { path, why } : [];
  });
}
