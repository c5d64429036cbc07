#!/usr/bin/env node
import { CommanderError, Command as Parser } from "commander";
import type { Command } from "../commands/command.ts";
import { COMMAND_NAMES, commandNamed } from "../commands/table.ts";
import { messageOf, SumscopeError, UsageError } from "../errors.ts";
import { note } from "../terminal/output.ts";
import { VERSION } from "../version.ts";
import { define } from "./flags.ts";
import { stopWithOutput } from "./stopping.ts";

async function main(): Promise<void> {
  const program = new Parser("sumscope")
    .description("Why a summarizer wrote each word, where it came from, and how good the summary is.")
    .version(VERSION)
    .enablePositionalOptions()
    .exitOverride();
  const asked = COMMAND_NAMES.filter((name) => name.split(" ")[0] === process.argv[2]);
  for (const name of asked.length > 0 ? asked : COMMAND_NAMES) {
    const command = (await commandNamed(name)) as Command;
    const [first, second] = name.split(" ");
    // A word such as "align" is no command by itself, and is described as the first command under it.
    const parser =
      program.commands.find((each) => each.name() === first) ?? program.command(first).description(command.about);
    define(second ? parser.command(second) : parser, command);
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
