/**
 * Everything that can be said on the bus. Callers import only the types, so a command starts without
 * loading a schema; services import the values and parse what arrives.
 */
import type * as z from 'zod';
import { attachOperations } from './attach.ts';
import { agentOperations } from './agents.ts';
import { notifyEvents, notifyOperations, notifyViews } from './notify.ts';
import { conversationEvents, conversationOperations } from './conversation.ts';
import { recordOperations } from './record.ts';
import { decisionOperations, drivingEvents, drivingOperations, drivingViews } from './driving.ts';
import { fileOperations, fileViews } from './files.ts';
import { gitEvents, gitOperations } from './git.ts';
import { githubEvents, githubOperations, githubViews } from './github.ts';
import { missionEvents, missionOperations } from './missions.ts';
import { reviewOperations } from './review.ts';
import { sessionEvents, sessionOperations, sessionViews } from './sessions.ts';
import { settingOperations } from './settings.ts';
import { statusEvents, statusOperations, statusViews } from './status.ts';
import { supervisorEvents, supervisorOperations } from './supervisor.ts';
import { taskEvents, taskOperations, taskViews } from './tasks.ts';
import { telegramEvents, telegramOperations } from './telegram.ts';
import { terminalOperations, terminalViews } from './terminal.ts';
import { webOperations } from './web.ts';
import { workspaceEvents, workspaceOperations, workspaceViews } from './workspaces.ts';

export const operations = {
  ...agentOperations,
  ...attachOperations,
  ...notifyOperations,
  ...conversationOperations,
  ...recordOperations,
  ...decisionOperations,
  ...drivingOperations,
  ...fileOperations,
  ...gitOperations,
  ...githubOperations,
  ...missionOperations,
  ...reviewOperations,
  ...sessionOperations,
  ...settingOperations,
  ...statusOperations,
  ...supervisorOperations,
  ...taskOperations,
  ...telegramOperations,
  ...terminalOperations,
  ...webOperations,
  ...workspaceOperations,
};

export const events = {
  ...conversationEvents,
  ...drivingEvents,
  ...notifyEvents,
  ...gitEvents,
  ...githubEvents,
  ...missionEvents,
  ...sessionEvents,
  ...statusEvents,
  ...supervisorEvents,
  ...taskEvents,
  ...telegramEvents,
  ...workspaceEvents,
};

export const views = {
  ...drivingViews,
  ...fileViews,
  ...githubViews,
  ...notifyViews,
  ...sessionViews,
  ...statusViews,
  ...taskViews,
  ...terminalViews,
  ...workspaceViews,
};

export type OperationName = keyof typeof operations;
/** What a caller sends. */
export type Request<N extends OperationName> = z.input<(typeof operations)[N]['input']>;
/** What a handler gets: the request, checked and with its defaults. */
export type Input<N extends OperationName> = z.output<(typeof operations)[N]['input']>;
export type Output<N extends OperationName> = z.output<(typeof operations)[N]['output']>;
/** The operations whose names start with `<Owner>.`. */
export type OperationOf<Owner extends string> = Extract<OperationName, `${Owner}.${string}`>;

export type EventType = keyof typeof events;
export type EventBody<T extends EventType> = z.output<(typeof events)[T]['schema']>;
export type Event<T extends EventType = EventType> = {
  [K in T]: { type: K; time: string; machine: string } & EventBody<K>;
}[T];

export type ViewName = keyof typeof views;
export type ViewRecord<V extends ViewName> = z.output<(typeof views)[V]['schema']>;
