import { option } from "../../errors.ts";
import type { InputRecord } from "../../records/record.ts";
import type { Row } from "../../report/review/scoresheet.ts";
import { standingsOf } from "../../report/review/standings.ts";
import type { Gate } from "../../runs/gate.ts";
import { note, print } from "../../terminal/output.ts";
import type { Display } from "../command.ts";
import { objectionsTo } from "./gate.ts";
import { baselineIn, sheetKeeper } from "./sheet.ts";
import { type Fault, faultIn, formatReview, MARKDOWN, TERMINAL } from "./text.ts";

type Options = Partial<Record<"failIfWorse" | "markdown" | "corpus" | "json" | "csv", boolean>> & {
  baseline?: string;
  shard?: string;
};

export function reviewDisplay(options: Options): Display<object> {
  const keeper = sheetKeeper();
  const faults = new Map<Row, Fault | undefined>();
  const isShard = options.shard !== undefined && !options.shard.endsWith("/1");
  function conclusion(): Parameters<typeof formatReview>[0] {
    const sheet = keeper.sheet();
    return standingsOf(sheet, baselineIn(sheet.systems, options.baseline));
  }

  async function printWhole(): Promise<void> {
    if (isShard) return note(oneShard());
    if (options.corpus) return print(JSON.stringify(conclusion()));
    await print(formatReview(conclusion(), keeper.sheet(), faults, options.markdown ? MARKDOWN : TERMINAL));
  }
  const unread: string[] = [];
  const gate: Gate<object> = {
    check() {},
    onUnread: (message) => unread.push(message),
    objection: () => (isShard ? oneShard() : [...objectionsTo(conclusion()), ...unread].join("\n") || undefined),
  };
  return {
    gather: (result) => faults.set(keeper.enter(result as InputRecord), faultIn(result as InputRecord)),
    gatherFailure: keeper.enterFailure,
    gate: options.failIfWorse ? gate : undefined,
    printWhole: options.json || options.csv ? undefined : printWhole,
  };
}

const oneShard = (): string =>
  `A shard has no verdict. Merge the shards, and repeat the command on that folder without ${option("shard")}.`;
