import { option } from "../../errors.ts";
import type { Cited } from "../../explain/citation/citations.ts";
import type { Explanation } from "../../explain/explanation.ts";
import { ModeTally } from "../../explain/modes.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { firstOfEach, labelled } from "../../observer.ts";
import { type Sourced, sourceOf } from "../../records/record.ts";
import { recordCommand } from "../command.ts";
import { SUMMARIZER } from "../common-options.ts";
import { type OnInput, type OnRecord, runAll, runOne } from "../task.ts";
import { explainRecord, prepareExplainer } from "./explain.ts";
import { CITING, checkExplainOptions, type ExplainOptions, FOCUS_FLAGS, OPTIONS } from "./options.ts";
import { formatExplanation, formatShares } from "./text.ts";
import { writes } from "./writes.ts";

const GIVEN = "Explaining the given summary, not one that the model wrote.";
const EARLIER = "Explaining the summary that came from an earlier run.";
const OWN = "Explaining the model's own summary.";

export const command = recordCommand({
  about: "say why the model wrote each word of a summary, and which source words mattered",
  options: { ...OPTIONS, ...FOCUS_FLAGS, ...CITING, ...SUMMARIZER },
  writes,
  report: () => import("./report.ts"),
  task({ span = [], contrast = [], ...given }, models) {
    const options = { ...given, focus: [...given.focus, ...span, ...contrast] };
    checkExplainOptions(options);
    const advice = `If that is the human reference, as in XSum's files, add ${option("generate")} for the model's own.`;
    const noteOnce = firstOfEach(options.onNote);
    return {
      check: sourceOf,
      async start() {
        const explainer = await prepareExplainer(await models.summarizer(), options);
        return {
          description: explainer.description,
          preview({ summary, summaryTokens, decisions }) {
            const whose = summaryTokens || decisions ? EARLIER : `${GIVEN} ${advice}`;
            noteOnce(options.generate || summary === undefined ? OWN : whose);
          },
          work: (record, label) => explainRecord(explainer, record, labelled(options, label)),
        };
      },
    };
  },
  display() {
    const tally = new ModeTally();
    return { gather: ({ words }) => tally.add(words), format: formatExplanation, conclude: () => formatShares(tally) };
  },
});

/** Explains a record's summary, or the model's own if it has none, and returns the record with the explanation. */
export const explain: OnRecord<Summarizer, Sourced, ExplainOptions, Explanation & Cited> = (model, record, options) =>
  runOne(command, record, { ...options, model });

/** Explains each record of an input in turn. A record that fails yields its error, and the rest go on. */
export const explainAll: OnInput<Summarizer, ExplainOptions, Explanation & Cited> = (model, input, options) =>
  runAll(command, input, { ...options, model });
