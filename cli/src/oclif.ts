/** The parts of oclif that a command needs. Its root module loads far more than these. */
import type { Interfaces } from '@oclif/core';

export * as Args from '@oclif/core/args';
export * as Flags from '@oclif/core/flags';
export type { InferredArgs, InferredFlags } from '@oclif/core/interfaces';

export type ArgInput = Interfaces.ArgInput;
export type FlagInput = Interfaces.FlagInput;
