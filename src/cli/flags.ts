// Turns a command's definition into arguments, flags and help, and what was typed into its options.
import { Option as Flag, type Command as Parser } from "commander";
import type { Command } from "../commands/command.ts";
import { checkOptions, flagOf, type Option, speakOfFlags } from "../commands/options.ts";
import { observer } from "../terminal/output.ts";
import { runOnRecords } from "./record-loop.ts";

export function define(parser: Parser, command: Command): void {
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
