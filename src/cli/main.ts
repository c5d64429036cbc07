#!/usr/bin/env node
import "./flag-names.ts";
import { Command, CommanderError } from "commander";
import { COMMANDS } from "../commands/table.ts";
import { messageOf, SumscopeError, UsageError } from "../errors.ts";
import { VERSION } from "../version.ts";
import { stopWithOutput } from "./stopping.ts";
import { note } from "./terminal.ts";

async function main(): Promise<void> {
  const program = new Command("sumscope")
    .description("Why a summarizer wrote each word, where it came from, and how good the summary is.")
    .version(VERSION)
    .enablePositionalOptions()
    .exitOverride();
  const asked = process.argv[2];
  const names = new Set(Object.keys(COMMANDS).map((name) => name.split(" ")[0]));
  for (const name of names.has(asked) ? [asked] : names) {
    const { define }: { define(command: Command): void } = await import(`./${name}.js`);
    define(program.command(name));
  }
  await program.parseAsync();
}

function exitCodeFor(error: unknown): number {
  // Commander has already printed its message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  note(`error: ${messageOf(error)}`);
  if (process.env.SUMSCOPE_DEBUG) console.error(error);
  else if (!(error instanceof SumscopeError)) note("This may be a bug. Set SUMSCOPE_DEBUG=1 to see where it arose.");
  return error instanceof UsageError ? 2 : 1;
}

stopWithOutput(exitCodeFor);

await main().catch((error: unknown) => {
  process.exitCode = exitCodeFor(error);
});
