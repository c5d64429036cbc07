#!/usr/bin/env node
import { CommanderError, Option as Flag, Command as Parser } from "commander";
import type { Command } from "../commands/command.ts";
import { checkOptions, flagOf, type Option, speakOfFlags } from "../commands/options.ts";
import { COMMAND_NAMES, commandNamed } from "../commands/table.ts";
import { messageOf, SumscopeError, UsageError } from "../errors.ts";
import { note, observer } from "../terminal/output.ts";
import { VERSION } from "../version.ts";
import { runOnRecords } from "./record-loop.ts";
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

/** Turns a command's definition into arguments, flags and help, and what was typed into its options. */
function define(parser: Parser, command: Command): void {
  const { about, options: schema, arguments: forms = {} } = command;
  parser.description(about).enablePositionalOptions();
  if ("run" in command && command.flagsFirst) parser.passThroughOptions();
  for (const [form, help] of Object.entries(forms)) parser.argument(form, help);

  const flags = new Map<string, Flag>();
  for (const [name, option] of Object.entries(schema)) {
    if (option.flag === false) continue;
    const own = flagsOf(flagOf(schema, name), option);
    for (const flag of own) parser.addOption(flag.helpGroup(`${option.group ?? "Options"}:`));
    flags.set(name, own[0]);
  }

  parser.action(async () => {
    speakOfFlags(schema);
    const typed: Record<string, unknown> = {};
    for (const [name, flag] of flags) {
      const value = parser.getOptionValue(flag.attributeName());
      if (value !== undefined) typed[name] = (await schema[name].open?.(value as never)) ?? value;
    }
    const options = checkOptions(schema, { ...typed, ...observer() });
    await ("run" in command ? command.run(options, ...parser.args) : runOnRecords(command, parser.args, options));
  });
}

function flagsOf(flag: string, option: Option): Flag[] {
  const { help, value, parse, default: usual, required = false, negation, conflicts = [] } = option;
  const negated = flag.replace("--", "--no-");
  if (usual === true) return [new Flag(negated, help)];
  const shown = value === undefined || usual === undefined ? help : `${help} (default: ${usual})`;
  const own = new Flag(value ? `${flag} ${value}` : flag, shown).makeOptionMandatory(required).conflicts(conflicts);
  // Commander would take a name such as `noRepeatNgramSize` for the negation of another.
  own.negate = false;
  if (parse) own.argParser(parse);
  return negation ? [own, new Flag(negated, negation)] : [own];
}

stopWithOutput(exitCodeFor);

await main().catch((error: unknown) => {
  process.exitCode = exitCodeFor(error);
});
