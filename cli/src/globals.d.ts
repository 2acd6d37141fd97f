/** The name of each file in `commands/`, such as `ls` or `config get`. The build fills it in. */
declare const COMMAND_NAMES: string[];
