import type { AlignMethod, AlignmentEvaluation } from "../../align/alignment.ts";
import { contextualBeliefs, denseRows } from "../../align/contextual/contextual.ts";
import { type Encoder, isEncoder } from "../../align/contextual/encoder.ts";
import {
  countLinks,
  countNullSteps,
  type Gold,
  goldOf,
  type MethodCounts,
  measured,
  type NullCounts,
} from "../../align/measures.ts";
import { checkEncoderMethods, METHOD_NAMES, methodsFor, rowsFor } from "../../align/methods.ts";
import { option, SumscopeError, UsageError } from "../../errors.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { type Observer, startTask, warn } from "../../observer.ts";
import { mapRecords } from "../../records/all-records.ts";
import { findReferences, type InputRecord, isObject, sourceOf, toRecord } from "../../records/record.ts";
import { sumOver } from "../../stats/describe.ts";
import { splitWords } from "../../text/words.ts";
import { type AlignModels, describeWith, ENCODER, usesEncoder } from "../align-run/command.ts";
import { taskFor } from "../align-run/links.ts";
import { INPUT_ARGUMENT, wholeCommand } from "../command.ts";
import { FRAMING, INPUT, MACHINE, OUTPUT } from "../common-options.ts";
import { modelsOf } from "../models.ts";
import { checkOptions, choices, type Given, model } from "../options.ts";
import { deliver, readWholeInput } from "../output.ts";
import { onlyResult } from "../report/content.ts";
import { formatEvaluation } from "./text.ts";

const OPTIONS = {
  methods: { ...choices("by default all that the model allows, of", "method", METHOD_NAMES), flag: "--method" },
};

export interface EvaluateAlignmentOptions extends Given<typeof OPTIONS>, Observer {}

/**
 * Measures how well each method links the records' `reference` (or else `summary`) to their `source`. Gold links come
 * from a record's `alignment`, or else from the words that occur once in its source.
 */
export async function evaluateAlignment(
  model: Encoder | Summarizer,
  records: readonly InputRecord[],
  options: EvaluateAlignmentOptions = {},
): Promise<AlignmentEvaluation> {
  checkOptions(OPTIONS, options);
  if (!isEncoder(model)) return evaluateWith({ summarizer: model }, records, options);
  checkEncoderMethods(model, options.methods);
  return evaluateWith({ encoder: model }, records, options);
}

/** An encoder adds `contextual` to the summarizer's methods. */
async function evaluateWith(
  { summarizer, encoder }: AlignModels,
  records: readonly InputRecord[],
  options: EvaluateAlignmentOptions,
): Promise<AlignmentEvaluation> {
  const own = summarizer ? methodsFor(summarizer, options.methods) : [];
  const methods: AlignMethod[] = encoder ? ["contextual", ...own] : own;
  const cases = mapRecords(records, (record) => {
    const found = caseOf(record);
    return { ...found, task: summarizer && taskFor(summarizer, record, found.text) };
  });
  if (cases.length === 0) throw new SumscopeError("There are no records to evaluate.");
  const cut = cases.filter(({ task }) => task?.frame.truncated).length;
  if (cut > 0)
    warn(options, `${cut} of ${cases.length} sources were cut, and gold links beyond the cut count as missed.`);

  const counts = methods.map((): MethodCounts[] => []);
  const nulls: NullCounts[] = [];
  const progress = startTask(options, "aligning");
  for (const [done, { source, text, task, gold }] of cases.entries()) {
    const words = task ?? { sourceWords: splitWords(source), summaryWords: splitWords(text) };
    const found = encoder ? [denseRows(await contextualBeliefs(encoder, source, text), words.sourceWords.length)] : [];
    if (task) {
      const rowsOf = rowsFor(task);
      for (const method of own) found.push(await rowsOf(method));
      if (gold.given && own.includes("uam") && task.model.uam?.learnedNulls) {
        nulls.push(countNullSteps(task, await rowsOf("uam"), gold));
      }
    }
    for (const [i, rows] of found.entries()) counts[i].push(countLinks(words, rows, gold));
    progress((done + 1) / cases.length);
  }

  const measures = counts.map(measured);
  return {
    records: cases.length,
    recordsWithGold: cases.filter(({ gold }) => gold.given).length,
    words: sumOver(counts[0], ({ byPosition: [, words] }) => words),
    differentWords: sumOver(counts[0], ({ differentWords: [, words] }) => words),
    accuracy: Object.fromEntries(methods.map((method, i) => [method, measures[i].byPosition.value])),
    methods: Object.fromEntries(methods.map((method, i) => [method, measures[i]])),
    ...(nulls.length > 0 && { nullSteps: measured(nulls) }),
  };
}

/** The text to align, and its gold links. It needs no model, so a bad record can be reported before one loads. */
export function caseOf(given: InputRecord): { source: string; text: string; gold: Gold } {
  const record = toRecord(given);
  const source = sourceOf(record);
  const text = findReferences(record)?.[0] ?? record.summary;
  if (!text?.trim()) throw new SumscopeError('The record has no text to align. Put it in "reference" or "summary".');
  return { source, text, gold: goldOf(record, splitWords(source), splitWords(text)) };
}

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
