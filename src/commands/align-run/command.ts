import type { Alignment } from "../../align/alignment.ts";
import { type Encoder, isEncoder } from "../../align/contextual/encoder.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { labelled } from "../../observer.ts";
import { type Input, type InputRecord, type Joined, sourceOf, type Texts } from "../../records/record.ts";
import type { BatchOptions, Outcome } from "../../runs/task.ts";
import { recordCommand } from "../command.ts";
import { SUMMARIZER } from "../common-options.ts";
import { toggle } from "../options.ts";
import { ownedIf } from "../results.ts";
import { runAll, runOne } from "../task.ts";
import { type AlignOptions, alignRecord, ENCODER, OPTIONS, usesEncoder } from "./aligner.ts";
import { type ContextualOptions, encoderAligner } from "./by-encoder.ts";
import { summarizerAligner } from "./by-summarizer.ts";
import { formatAlignment, formatPharaoh } from "./text.ts";

const isAligned = ({ links, summaryWords }: InputRecord): boolean =>
  Array.isArray(links) && Array.isArray(summaryWords);

const LISTS = ["sourceWords", "summaryWords", "matrices"];

export const command = recordCommand({
  about: "link each word of a summary to a word of its source",
  options: {
    ...OPTIONS,
    matrix: toggle("also give the full matrix; in JSON or a run folder, that of every method"),
    pharaoh: { ...toggle("print one line of source-summary word indices per record"), conflicts: ["json", "csv"] },
    ...ENCODER,
    ...SUMMARIZER,
  },
  writes: {
    isResult: isAligned,
    fields: ownedIf(isAligned, ["aligned", "method", "links", "omitted", "unreadWords", ...LISTS]),
    offsets: ({ aligned }) => ({ source: ["sourceWords"], [String(aligned)]: ["summaryWords"] }),
    lists: LISTS,
  },
  report: () => import("./report.ts"),
  task(given, models) {
    const { model, method = model === undefined ? "contextual" : "combined" } = given;
    // A run folder keeps the matrices for its report's heat maps.
    const options = { ...given, method, matrices: given.matrices ?? (given.matrix || given.out !== undefined) };
    const byEncoder = typeof given.encoder === "object" || (typeof model !== "object" && usesEncoder([method], given));
    return {
      check: sourceOf,
      workerOptions: { matrices: options.matrices },
      async start() {
        const aligner = byEncoder
          ? await encoderAligner(await models.encoder(), options, models)
          : summarizerAligner(await models.summarizer(), options);
        return {
          description: aligner.description,
          work: (record, label) => alignRecord(aligner, record, labelled(options, label)),
        };
      },
    };
  },
  display: ({ pharaoh, matrix }) =>
    pharaoh
      ? { format: formatPharaoh, placeholder: "" }
      : { format: (result, label) => formatAlignment(matrix ? result : { ...result, matrices: undefined }, label) },
});

/** The model that is passed decides the usual method. */
function choiceOf(model: Encoder | Summarizer, options: ContextualOptions | AlignOptions): object {
  const { method, matrices = false } = options;
  return {
    ...options,
    matrices,
    ...(isEncoder(model) ? { encoder: model, method: method ?? "contextual" } : { model }),
  };
}

/** Links each word of the record's `summary` to its source: failing that of its `reference`, or of a generated one. */
export function align<Fields extends { source: Texts }>(
  model: Encoder | Summarizer,
  record: Fields,
  options: ContextualOptions | AlignOptions = {},
): Promise<Omit<Fields, keyof Alignment> & Joined<Fields> & Alignment & { summary?: string }> {
  return runOne(command, record, choiceOf(model, options));
}

/** Aligns each record of an input in turn. A record that fails yields its error, and the rest go on. */
export function alignAll(
  model: Encoder | Summarizer,
  input: Input,
  options: (ContextualOptions | AlignOptions) & BatchOptions = {},
): AsyncGenerator<Outcome<InputRecord & Alignment>> {
  return runAll(command, input, choiceOf(model, options));
}
