import { existsSync } from 'node:fs';
import { runService, scoped } from '@muster/bus/service';
import { READ } from '@muster/protocol/patience';
import { writeAtomic } from '@muster/store/atomic';
import * as Effect from 'effect/Effect';
import { Cleaner } from './clean/cleaner.ts';
import { create } from './create.ts';
import { addNote, deleteNote, update } from './edit.ts';
import { readFile, readFolder } from './files/read.ts';
import { saveFile } from './files/save.ts';
import { Shown } from './files/shown.ts';
import { wakeGithubWhenHosted } from './github.ts';
import { handover } from './handover.ts';
import { archive, enter, open, remove } from './lifecycle.ts';
import { keepMeasuring, measure } from './measure.ts';
import { memory } from './memory.ts';
import { listening } from './ports.ts';
import { missionHandlers } from './missions/handlers.ts';
import { Missions } from './missions/missions.ts';
import { adopt, configure, forget, place, projectFile, publicPart, readBrief } from './projects.ts';
import { Registry } from './registry.ts';
import { explain, readExplanation } from './review/explain.ts';
import { keepPasses } from './review/passes.ts';
import { review } from './review/review.ts';
import { abandonSetups, repositorySetup } from './setup.ts';
import { BUILT_IN, readTemplates } from './templates.ts';

runService(
  'workspaces',
  Effect.fnUntraced(function* (context) {
    const registry = yield* Effect.acquireRelease(
      Effect.sync(() => new Registry(context)),
      (opened) => Effect.promise(() => opened.close()),
    );
    const scope = { ...context, registry };
    const cleaner = new Cleaner(scope);
    yield* Effect.promise(() => registry.load().then(() => abandonSetups(scope)));
    const missions = yield* Effect.acquireRelease(
      Effect.promise(() => new Missions(scope).load()),
      (opened) => Effect.promise(() => opened.close()),
    );
    yield* scoped(() => keepMeasuring(scope));
    yield* scoped(() => keepPasses(scope));
    yield* scoped(() => wakeGithubWhenHosted(scope));
    const shown = yield* scoped(() => new Shown(scope));
    const rootOf = (workspace: string): string => registry.find(workspace).path;

    return {
      handlers: {
        ...missionHandlers(scope, missions),
        'workspaces.create': (request) => create(scope, missions, request),
        'workspaces.open': (request) => open(scope, request),
        'workspaces.list': ({ archived }) => registry.list().filter((each) => archived || !each.archived),
        'workspaces.find': async ({ workspace, prefix, fresh }) => {
          const { id, purpose, notes } = registry.find(workspace, prefix);
          if (fresh) await measure(scope, id);
          return { ...registry.describe({ id }), purpose, notes };
        },
        'workspaces.update': (request) => update(registry, request),
        'workspaces.archive': ({ workspace, archived }) => archive(scope, registry.find(workspace), archived),
        'workspaces.remove': async ({ workspace }) => {
          const removed = await remove(scope, registry.find(workspace));
          await missions.remove(removed.id);
          return removed;
        },
        'workspaces.note': (request) => addNote(registry, request),
        'workspaces.unnote': (request) => deleteNote(registry, request),
        'workspaces.handover': (request) => handover(scope, request),
        'workspaces.enter': (request) => enter(scope, request),
        'workspaces.editing': ({ editor, files }) => {
          cleaner.editors.report(editor, files);
          return {};
        },
        'workspaces.survey': (request) => cleaner.survey(request),
        'workspaces.clean': (request) => cleaner.clean(request),
        'workspaces.projects': () => {
          const active = registry.workspaces.all().filter(({ archived }) => !archived);
          const count = (id: string): number => active.filter(({ project }) => project === id).length;
          const projects = registry.projects.all().sort((a, b) => a.name.localeCompare(b.name));
          return projects.map((project) => ({ ...publicPart(project), workspaces: count(project.id) }));
        },
        'workspaces.configure': (request) => configure(scope, request),
        'workspaces.forget': ({ project }) => forget(scope, project),
        'workspaces.setup': async (request) => {
          const { project, checkout } = await place(scope, request.project);
          return repositorySetup(project, checkout?.root ?? project.path);
        },
        'workspaces.brief': async (request) => {
          const project = await adopt(scope, (await place(scope, request.project)).project);
          return { file: projectFile(scope, project, 'brief'), text: readBrief(scope, project) };
        },
        'workspaces.templates': async ({ project: reference, write }) => {
          const { project } = await place(scope, reference);
          const file = projectFile(scope, write ? await adopt(scope, project) : project, 'templates');
          if (write && !existsSync(file)) await writeAtomic(file, BUILT_IN);
          return { file, templates: write ? [] : readTemplates(file) };
        },
        'workspaces.explain': (request) => explain(scope, request),
        'workspaces.explanation': async ({ task }) =>
          readExplanation((await context.bus.call('tasks.get', { task }, { repeatable: true })).answer ?? ''),
        'workspaces.review': (request) => review(scope, request),
        'workspaces.memory': (request) => memory(scope, request),
        'workspaces.folder': ({ workspace, path }) => readFolder(rootOf(workspace), path),
        'workspaces.read': ({ workspace, path, known }) => readFile(rootOf(workspace), path, known),
        'workspaces.save': (request) => ({ version: saveFile(rootOf(request.workspace), request) }),
        'workspaces.search': ({ workspace, text }) =>
          context.bus.call('git.search', { path: rootOf(workspace), text }, READ),
        'workspaces.show': (request) => shown.show(request),
        'workspaces.servers': ({ workspace }) => listening(registry.find(workspace).ports),
      },
      state: () =>
        registry.list().map(({ id, name, path, phase, archived }) => ({ id, name, path, phase, archived })),
      gauges: () => ({
        workspaces: registry.workspaces.all().length,
        projects: registry.projects.all().length,
      }),
    };
  }),
);
