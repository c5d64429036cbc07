import type { AlignMethod, Alignment } from "../../align/alignment.ts";
import { fittedRounds } from "../../align/contextual/contextual.ts";
import { DEFAULT_ENCODER, type Encoder, isEncoder } from "../../align/contextual/encoder.ts";
import { checkEncoderMethods, METHOD_NAMES, methodsFor } from "../../align/methods.ts";
import { option, SumscopeError, UsageError } from "../../errors.ts";
import type { LoadOptions } from "../../models/load.ts";
import type { GenerationOptions } from "../../models/runtime/generation-settings.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { labelled, type Observer, warn } from "../../observer.ts";
import type { OffsetOptions } from "../../records/offsets.ts";
import { findReferences, type InputRecord, type Joined, sourceOf, type Texts } from "../../records/record.ts";
import { describeRun, digestOf, type RunDescription } from "../../runs/manifest.ts";
import type { Job } from "../../runs/task.ts";
import { ownedIf, recordCommand } from "../command.ts";
import { FRAMING, GENERATION, SUMMARIZER } from "../common-options.ts";
import { inputSettingsOf, type ModelChoices, type Models } from "../models.ts";
import { choice, type Given, model, settingsOf, toggle } from "../options.ts";
import { warnIfCut, writeSummary } from "../summarize/summarize.ts";
import { type OnInput, runAll, runOne, wholePath } from "../task.ts";
import { linkByEncoder, linkBySummarizer, taskFor } from "./links.ts";
import { formatAlignment, formatPharaoh } from "./text.ts";

const OPTIONS = {
  method: choice("by default contextual, the most accurate, or combined if a model is named", METHOD_NAMES),
  matrices: { ...toggle("also return the full matrix of every method that the model allows"), flag: false as const },
  generate: {
    ...toggle("align the model's own summary even if the record has a summary or a reference"),
    default: false,
  },
};

export const ENCODER = { encoder: model<Encoder>(`the model of the method contextual (default: ${DEFAULT_ENCODER})`) };

export interface AlignOptions extends Given<typeof OPTIONS>, GenerationOptions, OffsetOptions, Observer {}

export interface ContextualOptions extends Omit<AlignOptions, "method">, LoadOptions {
  /** An encoder has no other. */
  method?: "contextual";
  /** The summarizer that writes a summary where a record has none: a Hub id or a folder. By default bart-large-cnn. */
  model?: string;
}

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
    const start = (): Promise<Job<Alignment>> => startAligning(byEncoder, options, models);
    return { check: sourceOf, workerOptions: { matrices: options.matrices }, start };
  },
  display: ({ pharaoh, matrix }) =>
    pharaoh
      ? { format: formatPharaoh, placeholder: "" }
      : { format: (result, label) => formatAlignment(matrix ? result : { ...result, matrices: undefined }, label) },
});

export function usesEncoder(methods: readonly string[], { encoder }: Given<typeof ENCODER>): boolean {
  if (methods.includes("contextual")) return true;
  if (encoder === undefined) return false;
  throw new UsageError(`Only the method contextual reads ${option("encoder")}. Add ${option("method", "contextual")}.`);
}

export interface AlignModels {
  summarizer?: Summarizer;
  encoder?: Encoder;
}

export function describeWith({ summarizer, encoder }: AlignModels, command: string, own: object): RunDescription {
  const settings = {
    ...(summarizer && inputSettingsOf(summarizer)),
    ...own,
    ...(encoder && { weights: digestOf(fittedRounds()) }),
  };
  return describeRun(command, { encoder, summarizer }, settings);
}

async function startAligning(
  byEncoder: boolean,
  options: AlignOptions & ModelChoices & { method: AlignMethod; matrices: boolean },
  models: Models,
): Promise<Job<Alignment>> {
  const { model, method, generate, matrices } = options;
  const asked = settingsOf(GENERATION, options);
  const encoder = byEncoder ? await models.encoder() : undefined;
  if (encoder) checkEncoderMethods(encoder, [method]);
  const summarizer = !encoder || generate ? await models.summarizer() : undefined;
  const [ownMethod] = encoder || !summarizer ? [] : methodsFor(summarizer, [method]);
  // A summarizer that may never be loaded is known only by its options.
  const unloaded = !summarizer && { model: wholePath(model), ...settingsOf(FRAMING, options) };
  const generation = { ...(!encoder && summarizer?.generation), ...asked };
  const settings = { ...settingsOf(OPTIONS, options), ...unloaded, generation };

  async function work(given: InputRecord, label?: string): Promise<Alignment> {
    const [source, reference, observer] = [sourceOf(given), findReferences(given)?.[0], labelled(options, label)];
    const writes = generate || (given.summary ?? reference) === undefined;
    const written = writes ? await writeSummary(await models.summarizer(), given, { ...observer, ...asked }) : {};
    const record = { ...given, ...written };
    const text = record.summary ?? reference ?? "";
    if (!text.trim()) {
      if (!writes) throw new SumscopeError(`The summary is empty. Use ${option("generate")} to align the model's own.`);
      warn(observer, `The model wrote an empty summary. Try ${option("minLength")}.`);
    }
    const found = { ...written, aligned: record.summary === undefined ? "reference" : "summary" } as const;
    if (encoder) return { ...found, ...(await linkByEncoder(encoder, source, text, { ...observer, matrices })) };
    const task = taskFor(await models.summarizer(), record, text);
    if (!writes) warnIfCut(task.frame, source, observer);
    return { ...found, ...(await linkBySummarizer(task, ownMethod, matrices)) };
  }
  return { description: describeWith({ encoder, summarizer }, "align run", settings), work };
}

/** The model that is passed decides the usual method. */
function choiceOf(model: Encoder | Summarizer, options: ContextualOptions | AlignOptions): object {
  const { method, matrices = false } = options;
  const chosen = isEncoder(model) ? { encoder: model, method: method ?? "contextual" } : { model };
  return { ...options, matrices, ...chosen };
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
export const alignAll: OnInput<Encoder | Summarizer, ContextualOptions | AlignOptions, Alignment> = (
  model,
  input,
  options = {},
) => runAll(command, input, choiceOf(model, options));
