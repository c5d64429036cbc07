// Every command. Each is imported only when it is used, so that light ones start quickly.
import type { Command } from "./command.ts";

/** In the order of the help. A run's manifest records the name, and its folder has a hyphen for the space. */
export const COMMAND_NAMES = [
  "explain",
  "summarize",
  "faithfulness",
  "trace",
  "compare",
  "align run",
  "align train",
  "align eval",
  "ground",
  "ground fit",
  "cover",
  "review",
  "score",
  "rouge155",
  "fit",
  "correlate",
  "report",
  "serve",
  "export",
  "merge",
  "worker",
];

/** Undefined for a name that only a later release knows. */
export async function commandNamed(name: string): Promise<Command | undefined> {
  if (!COMMAND_NAMES.includes(name)) return undefined;
  return (await import(`./${name.replace(" ", "-")}/command.ts`)).command;
}

export type NamedCommand = Command & { name: string };

let all: Promise<NamedCommand[]> | undefined;

export function allCommands(): Promise<NamedCommand[]> {
  all ??= Promise.all(COMMAND_NAMES.map(async (name) => ({ ...((await commandNamed(name)) as Command), name })));
  return all;
}
