#!/usr/bin/env node
import "./flag-names.ts";
import { Command, CommanderError } from "commander";
import { codeOf, messageOf, SumscopeError, UsageError } from "../errors.ts";
import { VERSION } from "../version.ts";
import { note } from "./terminal.ts";

/** Each command's module is loaded only when it is needed, so that light commands start quickly. */
const COMMANDS: Record<string, () => Promise<{ define(command: Command): void }>> = {
  explain: () => import("./explain.ts"),
  summarize: () => import("./summarize.ts"),
  faithfulness: () => import("./faithfulness.ts"),
  trace: () => import("./trace.ts"),
  compare: () => import("./compare.ts"),
  align: () => import("./align.ts"),
  ground: () => import("./ground.ts"),
  score: () => import("./score.ts"),
  rouge155: () => import("./rouge155.ts"),
  fit: () => import("./fit.ts"),
  correlate: () => import("./correlate.ts"),
  report: () => import("./report.ts"),
  serve: () => import("./serve.ts"),
  export: () => import("./export.ts"),
  merge: () => import("./merge.ts"),
  worker: () => import("./worker.ts"),
};

async function main(): Promise<void> {
  const program = new Command("sumscope")
    .description("Why a summarizer wrote each word, where it came from, and how good the summary is.")
    .version(VERSION)
    .enablePositionalOptions()
    .exitOverride();
  const asked = process.argv[2];
  for (const name of Object.hasOwn(COMMANDS, asked) ? [asked] : Object.keys(COMMANDS)) {
    (await COMMANDS[name]()).define(program.command(name));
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

// A reader such as `head` may close the pipe early, which is no failure.
process.stdout.on("error", (error) => process.exit(codeOf(error) === "EPIPE" ? 0 : exitCodeFor(error)));

await main().catch((error: unknown) => {
  process.exitCode = exitCodeFor(error);
});
