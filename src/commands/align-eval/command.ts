import type { AlignmentEvaluation } from "../../align/alignment.ts";
import { option, UsageError } from "../../errors.ts";
import { mapRecords } from "../../records/all-records.ts";
import { isObject } from "../../records/record.ts";
import { describeWith, ENCODER, usesEncoder } from "../align-run/aligner.ts";
import { INPUT_ARGUMENT, wholeCommand } from "../command.ts";
import { FRAMING, INPUT, MACHINE, OUTPUT } from "../common-options.ts";
import { modelsOf } from "../models.ts";
import { model } from "../options.ts";
import { deliver, readWholeInput } from "../output.ts";
import { onlyResult } from "../report/content.ts";
import { caseOf, evaluateWith, OPTIONS } from "./evaluate.ts";
import { formatEvaluation } from "./text.ts";

export const command = wholeCommand({
  about: 'measure each method against gold links: "alignment", or else words that occur once in the source',
  arguments: INPUT_ARGUMENT,
  options: {
    ...OPTIONS,
    ...ENCODER,
    model: model("the summarizer that the other methods read: a Hub id or a folder"),
    ...FRAMING,
    ...MACHINE,
    ...INPUT,
    ...OUTPUT,
  },
  writes: { isResult: (line) => "recordsWithGold" in line && isObject(line.methods) },
  report: async () => ({
    gather: (run) =>
      onlyResult<AlignmentEvaluation>(run, ["methods"], (alignmentEvaluation) => ({ alignmentEvaluation })),
  }),
  async run(options, input = "-") {
    const { methods: asked = [] } = options;
    const readsEncoder = usesEncoder(asked, options);
    const methods = asked.filter((method) => method !== "contextual");
    const readsSummarizer = methods.length > 0 || !readsEncoder;
    if (readsSummarizer && options.model === undefined) {
      throw new UsageError(
        `Name a summarizer with ${option("model")}. Only ${option("methods", "contextual")} needs none.`,
      );
    }
    const records = await readWholeInput(input, options);
    mapRecords(records, caseOf);
    const { summarizer, encoder } = modelsOf(options);
    const models = {
      summarizer: readsSummarizer ? await summarizer() : undefined,
      encoder: readsEncoder ? await encoder() : undefined,
    };
    const result = await evaluateWith(models, records, { ...options, methods });
    const description = describeWith(models, "align eval", { methods: Object.keys(result.methods) });
    await deliver({ input, records, description, results: [result] }, options, formatEvaluation(result));
  },
});
