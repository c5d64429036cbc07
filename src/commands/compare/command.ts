import type { ComparedSummary } from "../../explain/comparison/comparison.ts";
import { MOST_MOVED } from "../../explain/comparison/words.ts";
import { isObject } from "../../records/record.ts";
import { print, printable } from "../../terminal/output.ts";
import { wholeCommand } from "../command.ts";
import { OFFSETS, OUTPUT, RESAMPLING } from "../common-options.ts";
import { whole } from "../options.ts";
import { noteRunFolder, printCsv } from "../output.ts";
import { itemsHave } from "../results.ts";
import { compareEach, compareRuns } from "./compare.ts";
import { formatComparison } from "./text.ts";

export const command = wholeCommand({
  about: "show how each word's mode and probability change between two checkpoints, on the same summaries",
  arguments: {
    "<first>": "a run folder of explain",
    "<second>": "another, from explaining the first's results.jsonl with another model",
  },
  options: {
    top: { ...whole(`how many of the words that changed most to print, up to ${MOST_MOVED}`, 0), default: 10 },
    ...RESAMPLING,
    ...OUTPUT,
    ...OFFSETS,
  },
  writes: {
    isResult: ({ sourceRead, words }) => isObject(sourceRead) && Array.isArray(words),
    offsets: ({ words }) => ({
      source: ["sourceRead.first", "sourceRead.second"],
      summary: itemsHave(words, "logRatio") ? ["words", "words.joined"] : [],
    }),
    lists: ["words"],
    rows: { word: ({ words }: ComparedSummary) => words.map((word) => ({ ...word })) },
    usualRows: "word",
  },
  report: () => import("./report.ts"),
  async run(options, first, second) {
    const onSummary = (summary: ComparedSummary): Promise<void> => print(JSON.stringify(summary));
    if (options.csv) await printCsv(compareEach({ first, second }, options));
    else if (options.json) await compareRuns(first, second, { ...options, onSummary });
    else await print(printable(formatComparison(await compareRuns(first, second, options), options.top)));
    if (options.out !== undefined) noteRunFolder(options.out);
  },
});
