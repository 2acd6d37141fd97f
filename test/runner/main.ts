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

async function passes([program = '', ...rest]: string[]) {
  return !(await execa(program, rest, { stdio: 'inherit', reject: false })).failed;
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

const [projects] = await Promise.all([chosenProjects(), provideTools(), provideAgents()]);
const failures = projects.length > 0 ? [] : [`no test file matches ${args.join(' ')}`];

if (args.length === 0 && !(await passes(['npm', 'run', 'check']))) failures.push('npm run check');
for (const project of projects) {
  const command = [...VITEST, 'run', '--project', project, ...args];
  if (!(await passes(project === 'e2e' ? await isolated(command) : command)))
    failures.push(`the ${project} tests`);
}

if (failures.length > 0) {
  console.error(`Failed: ${failures.join(', ')}.`);
  process.exitCode = 1;
}
