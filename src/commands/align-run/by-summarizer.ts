// Links by the methods that read a summarizer.

import type { Alignment } from "../../align/alignment.ts";
import { methodsFor, rowsFor } from "../../align/methods.ts";
import { createTask, type Task } from "../../align/task.ts";
import { overridden } from "../../models/runtime/generation-settings.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { type InputRecord, sourceOf } from "../../records/record.ts";
import { nonEmptySource, nonEmptySummary, tokenizeSummary } from "../../scoring/tokens.ts";
import { settingsOf } from "../options.ts";
import { warnIfCut, writeSummary } from "../summarize/summarize.ts";
import { type Aligner, type AlignOptions, describeWith, matrixOf, OPTIONS, omittedOf, rounded } from "./aligner.ts";

export function summarizerAligner(model: Summarizer, options: AlignOptions): Aligner {
  const { matrices: wantsMatrices = false, generate = false } = options;
  const [method] = methodsFor(model, [options.method ?? "combined"]);
  const generation = overridden(model.generation, options);
  return {
    description: describeWith({ summarizer: model }, "align run", { ...settingsOf(OPTIONS, options), generation }),
    generate,
    summarize: (record, observer) => writeSummary(model, record, { ...options, ...observer }),
    async link(record, text, observer, written) {
      const task = taskFor(model, record, text);
      const { sourceWords, summaryWords, columns, frame } = task;
      if (!written) warnIfCut(frame, sourceOf(record), observer);
      const rowsOf = rowsFor(task);
      const links = (await rowsOf(method)).flatMap(({ kind, weights, pick }, summary) =>
        kind === "word" && pick !== null ? { source: pick, summary, score: rounded(weights[pick]) } : [],
      );
      const read = { sourceWords: sourceWords.slice(0, columns.length), summaryWords };
      const matrices: Alignment["matrices"] = {};
      for (const each of wantsMatrices ? methodsFor(model) : []) matrices[each] = matrixOf(read, await rowsOf(each));
      return {
        method,
        sourceWords,
        summaryWords,
        links,
        omitted: omittedOf(links, columns.length),
        ...(frame.truncated && { unreadWords: sourceWords.length - columns.length }),
        truncated: frame.truncated,
        ...(wantsMatrices && { matrices }),
      };
    },
  };
}

export function taskFor(model: Summarizer, record: InputRecord, text: string): Task {
  const source = sourceOf(record);
  const frame = nonEmptySource(model.frame(source));
  const tokens = tokenizeSummary(model, text, record.summaryTokens);
  return createTask(model, { text: source, frame }, { text, tokens: text.trim() ? nonEmptySummary(tokens) : tokens });
}
