/** `npm test`: gets what the suites need, then runs the checks and every suite, or only the files named. */
import { delimiter } from 'node:path';
import { execa } from 'execa';
import { CACHED_TOOLS, REPOSITORY } from '../rig/paths.ts';
import { isolated } from './namespace.ts';
import { provideAgents, provideTools } from './provide.ts';

const VITEST = [process.execPath, 'node_modules/vitest/vitest.mjs'];
const args = process.argv.slice(2);

process.chdir(REPOSITORY);
process.env.PATH = [CACHED_TOOLS, process.env.PATH, '/usr/sbin', '/sbin'].join(delimiter);

const failures: string[] = [];

/** Steps that run side by side print when they end, so that their lines do not mix. */
async function step(name: string, [program = '', ...rest]: string[], { alone }: { alone: boolean }) {
  const { failed, all } = await execa(program, rest, {
    ...(alone ? { stdio: 'inherit' } : { all: true }),
    reject: false,
  });
  if (all) console.log(all);
  if (failed) failures.push(name);
}

/** The projects that have a file which the arguments name. */
async function chosenProjects() {
  const { stdout } = await execa(process.execPath, [
    ...VITEST.slice(1),
    'list',
    ...args,
    '--filesOnly',
    '--json',
  ]);
  const files: { projectName: string }[] = JSON.parse(stdout);
  return ['unit', 'e2e', 'install'].filter((name) => files.some(({ projectName }) => projectName === name));
}

const vitest = (project: string) => [...VITEST, 'run', '--project', project, ...args];

const checked = args.length === 0 && step('npm run check', ['npm', 'run', 'check'], { alone: false });
const [projects] = await Promise.all([chosenProjects(), provideTools(), provideAgents()]);
if (projects.length === 0) failures.push(`no test file matches ${args.join(' ')}`);

// Installs mostly wait for the network. The end-to-end tests get the machine to themselves.
const first = projects.filter((project) => project !== 'e2e');
const alone = !checked && first.length === 1;
await Promise.all([
  checked,
  ...first.map((project) => step(`the ${project} tests`, vitest(project), { alone })),
]);
if (projects.includes('e2e')) await step('the e2e tests', await isolated(vitest('e2e')), { alone: true });

if (failures.length > 0) {
  console.error(`Failed: ${failures.join(', ')}.`);
  process.exitCode = 1;
}
