import { failAt } from "../../errors.ts";
import { warn } from "../../observer.ts";
import { unitOf } from "../../records/offsets.ts";
import { withOneProbe } from "../../records/one-probe.ts";
import { readRecords } from "../../records/read.ts";
import { isJudgementInDoubt, JUDGEMENT_IN_DOUBT } from "../../records/replaced-summary.ts";
import { watchForUnread } from "../../runs/gate.ts";
import { wholeCommand } from "../command.ts";
import { OFFSETS } from "../common-options.ts";
import { text, toggle } from "../options.ts";
import { refuseIdleInput } from "../output.ts";
import { inUnit } from "../results.ts";
import { printCsv } from "./csv.ts";

export const command = wholeCommand({
  about: "print results as flat CSV",
  arguments: { "[run]": 'a run folder, or results as JSON Lines; "-" or nothing for stdin' },
  options: {
    rows: text(
      "a row for each decision (explain's default), word (ground's and compare's), claim, fact, citation or summary",
      "<kind>",
    ),
    bom: toggle("start with a byte-order mark, by which Excel knows UTF-8"),
    ...OFFSETS,
  },
  async run({ rows, bom, offsets, ...observer }, input = "-") {
    refuseIdleInput(input);
    const { onUnread } = await watchForUnread(input, observer);
    let isInDoubt = false;
    await printCsv(async (add) => {
      for await (const { where, record, error } of readRecords(input, { asIs: true, onUnread, ...observer })) {
        if (error) failAt(where, error);
        isInDoubt ||= isJudgementInDoubt(record);
        add(await inUnit(withOneProbe(record), offsets ?? unitOf(record)));
      }
      if (bom) process.stdout.write("\uFEFF");
    }, rows);
    if (isInDoubt) warn(observer, JUDGEMENT_IN_DOUBT);
  },
});
