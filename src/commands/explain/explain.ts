import { METHODS } from "../../attribution/methods.ts";
import { option, SumscopeError } from "../../errors.ts";
import { ablateDecisions, type Models } from "../../explain/ablation.ts";
import { attribute, bestSentences, type Target } from "../../explain/attribute.ts";
import type { Cited } from "../../explain/citation/citations.ts";
import { cite } from "../../explain/citation/cite.ts";
import type { Decision, Explanation, FocusRequest } from "../../explain/explanation.ts";
import { resolveFocus } from "../../explain/focus.ts";
import { isFusion, isHard } from "../../explain/modes.ts";
import type { Document, Preset } from "../../explain/preset.ts";
import { type Probe, probe } from "../../explain/probing.ts";
import { posAt, restartedCues, type Summary, wordsOf } from "../../explain/summary.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { type Observer, startTask, warn } from "../../observer.ts";
import { convertedAt } from "../../records/offsets.ts";
import { type InputRecord, sourceOf } from "../../records/record.ts";
import { keptSummary } from "../../records/replaced-summary.ts";
import { describeRun, type RunDescription } from "../../runs/manifest.ts";
import { nonEmptySource, tokenizeSummary } from "../../scoring/tokens.ts";
import { matchVocabularies } from "../../scoring/vocabulary.ts";
import { toUtf16 } from "../../text/code-points.ts";
import { tagSummary } from "../../text/words.ts";
import { warnIfCut } from "../summarize/summarize.ts";
import { chooseLanguageModel } from "./language-model.ts";
import { type ExplainOptions, type ExplainSettings, focusOf, resolveSettings } from "./options.ts";

/** A completeness gap is large beyond this share of the total, and beyond this many nats. */
const LARGE_GAP = { share: 0.05, nats: 0.05 };

/** What stays the same from one record to the next. */
export interface Explainer {
  models: Models;
  preset: Preset;
  settings: ExplainSettings;
  description: RunDescription;
}

export async function prepareExplainer(summarizer: Summarizer, options: ExplainOptions): Promise<Explainer> {
  const { preset, settings } = resolveSettings(summarizer, options);
  const { lm, caveat } = await chooseLanguageModel(summarizer, options.lm, options);
  if (settings.methods.some((name) => METHODS[name].needsGradients)) summarizer.expectGradients?.(settings.layer);
  const other =
    options.otherModel === undefined ? undefined : await summarizer.companions.summarizer(options.otherModel, options);
  for (const companion of other ? [lm, other] : [lm]) matchVocabularies(summarizer, companion);

  const models = { summarizer, lm, other };
  const description = { ...describeRun("explain", models, settings), notes: caveat ? [caveat] : [] };
  return { models, preset, settings, description };
}

export async function explainRecord(
  explainer: Explainer,
  record: InputRecord,
  observer: Observer,
): Promise<Explanation & Cited> {
  const { models, preset, settings } = explainer;
  const { tokenizer } = models.summarizer;
  const source = sourceOf(record);
  const own = focusOf(record.focus);
  const document = preset.document(source);
  warnIfCut(nonEmptySource(document.frame), source, observer);

  const generated = settings.generate || record.summary === undefined;
  const summary = generated ? await generate(explainer, document, observer) : givenSummary(models.summarizer, record);
  const ids = summary.tokens.map(({ id }) => id);
  // A user counts in the unit that they asked for, whereas an earlier result has been brought to UTF-16.
  const asked = (requests: readonly FocusRequest[]): readonly FocusRequest[] =>
    settings.offsets ? convertedAt(requests, [], toUtf16(summary.text)) : requests;
  const requests = [...(record.decisions ? own : asked(own)), ...asked(settings.focus)];
  const focused = requests.map((request) => resolveFocus(request, summary, tokenizer));

  const ablations = await ablateDecisions(models, preset, document.frame, ids, observer);
  const ablated = { model: preset.scorer(models.summarizer), preset, document, summary: ids, ablations };
  const steps = [...ids.keys()].filter((step) => settings.allDecisions || ablations[step].mode === "CT");
  const mostPairs = settings.pairs === "all" ? Infinity : settings.pairs;
  const restarted = settings.probePrefix === "sentence" ? restartedCues(summary, tokenizer) : [];
  const probes = await probe(ablated, { steps: settings.probe ? steps : [], restarted, mostPairs }, observer);

  const tagged = await tagSummary(summary.text, source);
  const decisions = summary.tokens.map(({ id, start, end }, step): Decision => {
    const { topToken: _, ...ablation } = ablations[step];
    const placed = { token: id, text: summary.text.slice(start, end), start, end, pos: posAt(tagged, start) };
    return { ...placed, ...ablation, ...(settings.probe && probed(ablation.mode, probes.get(step))) };
  });

  const targets: Target[] = [
    ...steps.map((step) => ({
      objective: [{ step, token: ids[step], weight: 1 }],
      within: settings.twoStage ? bestSentences(probes.get(step) as Probe, preset) : undefined,
      result: decisions[step],
    })),
    ...focused.map(({ objective, focus }) => ({ objective, result: focus })),
  ];
  await attribute(ablated, targets, settings, observer);
  warnIfIncomplete(targets, settings.steps, observer);

  const { ids: sourceIds, offsets, truncated } = document.frame;
  return {
    ...(generated && keptSummary(record, summary.text)),
    source,
    summary: summary.text,
    truncated,
    sentences: document.sentences,
    sourceTokens: sourceIds.map((token, i) => {
      const span = offsets[i];
      if (span) return { token, text: source.slice(span.start, span.end), ...span };
      return { token, text: tokenizer.spell(token), start: null, end: null };
    }),
    decisions,
    words: wordsOf(summary.text, tagged, decisions),
    ...(focused.length > 0 && { focus: focused.map(({ focus }) => focus) }),
    ...(await cite(ablated, summary, settings, observer)),
  };
}

async function generate(
  { models, preset, settings }: Explainer,
  document: Document,
  observer: Observer,
): Promise<Summary> {
  const { summarizer } = models;
  const progress = startTask(observer, "summarizing");
  const summary = summarizer.tokenizer.decode(
    await summarizer.generate(preset.shorten(document.frame), settings.generation, progress),
  );
  if (!summary.text) warn(observer, `The model wrote an empty summary. Try ${option("minLength")}.`);
  return summary;
}

/** A summary from `summarize` or `explain` comes with its own ids, which are used if they still spell it. */
export function givenSummary(model: Summarizer, record: InputRecord): Summary {
  const { summary: text = "", summaryTokens, decisions } = record;
  if (!text.trim())
    throw new SumscopeError(
      `The summary is empty. Leave it out, or use ${option("generate")}, to explain the model's own.`,
    );
  const ids = summaryTokens ?? (Array.isArray(decisions) ? decisions.map((decision) => decision?.token) : undefined);
  return { text, tokens: tokenizeSummary(model, text, ids) };
}

function probed(mode: Decision["mode"], found: Probe | undefined): Partial<Decision> {
  if (!found) return { hard: false };
  const { bestPair, sentenceP } = found;
  return {
    hard: isHard(mode, sentenceP),
    sentenceP,
    ...(bestPair && isFusion(bestPair.p, sentenceP) && { fusion: bestPair }),
  };
}

function warnIfIncomplete(targets: readonly Target[], steps: number, observer: Observer): void {
  const gaps = targets
    .flatMap(({ result }) => result.completeness ?? [])
    .filter(({ total, gap }) => Math.abs(gap) > Math.max(LARGE_GAP.nats, LARGE_GAP.share * Math.abs(total)))
    .map(({ gap }) => Math.abs(gap));
  if (gaps.length === 0) return;
  warn(
    observer,
    `Integrated gradients has a large completeness gap for ${gaps.length} of ${targets.length} targets ` +
      `(up to ${Math.max(...gaps).toFixed(2)} nats). Raise ${option("steps")} above ${steps}.`,
  );
}
