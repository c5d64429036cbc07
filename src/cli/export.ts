import type { Command } from "commander";
import { ROW_KINDS, type RowKind } from "../commands/export/flat-rows.ts";
import { SumscopeError, UsageError } from "../errors.ts";
import { warn } from "../observer.ts";
import { inUnit, type OffsetOptions, unitOf } from "../records/offsets.ts";
import { withOneProbe } from "../records/one-probe.ts";
import { readRecords } from "../records/read.ts";
import { isJudgementInDoubt, JUDGEMENT_IN_DOUBT } from "../records/replaced-summary.ts";
import { addOffsetsFlag, choice } from "./flags.ts";
import { printCsv } from "./record-loop.ts";
import { observer } from "./terminal.ts";

interface Flags extends OffsetOptions {
  rows?: RowKind;
  bom?: boolean;
}

export function define(command: Command): void {
  addOffsetsFlag(command)
    .description("print results as flat CSV")
    .argument("[run]", 'a run folder, or what --json printed; "-" or nothing for stdin', "-")
    .addOption(
      choice(
        "--rows <kind>",
        "a row for each decision (explain's default), word (ground's and compare's), claim, citation or summary",
        ROW_KINDS,
      ),
    )
    .option("--bom", "start with a byte-order mark, by which Excel knows UTF-8")
    .action(run);
}

async function run(input: string, { rows, bom, offsets }: Flags): Promise<void> {
  if (input === "-" && process.stdin.isTTY) throw new UsageError("Name a run folder, or pipe results in.");
  let isInDoubt = false;
  async function* results(): AsyncGenerator<object> {
    for await (const { where, record, error } of readRecords(input, { asIs: true, ...observer() })) {
      if (error) throw new SumscopeError(`${where}: ${error.message}`);
      isInDoubt ||= isJudgementInDoubt(record);
      yield inUnit(withOneProbe(record), offsets ?? unitOf(record));
    }
    if (bom) process.stdout.write("\uFEFF");
  }
  await printCsv(results(), rows);
  if (isInDoubt) warn(observer(), JUDGEMENT_IN_DOUBT);
}
