// `score`'s work on one record, when a metric or a feature has to be waited for.

import type { Summarizer } from "../../models/summarizer.ts";
import { type Observer, warn } from "../../observer.ts";
import { cleanRecord, withoutMarkdown } from "../../quality/cleaning.ts";
import type { InputRecord } from "../../records/record.ts";
import type { WholeInput } from "../../records/whole-input.ts";
import { differenceBetween, flatten, namesOf, type RunDescription } from "../../runs/manifest.ts";
import type { Job } from "../../runs/task.ts";
import { type Findings, type LoadedMetrics, loadMetrics } from "../measure/metrics/load.ts";
import type { Metrics } from "../measure/metrics/metric.ts";
import type { ScoredRecord, ScoreOptions, Scorer } from "../measure/scorer.ts";

/** The field in which a record takes the first pass's findings to wherever it is worked on. No result keeps it. */
const FINDINGS = "sumscope:firstPass";

interface Setup {
  options: ScoreOptions & Observer & { lm?: string };
  others: Metrics;
  /** A worker has none. */
  wholeInput?: WholeInput;
  /** If any feature needs the source. */
  source?: { model?: Summarizer };
}

export async function startWithModels(
  scorer: Scorer,
  plain: RunDescription,
  { options, others, wholeInput, source }: Setup,
): Promise<Job<ScoredRecord>> {
  const fromSource = source && (await (await import("./with-source.ts")).sourceFeatures(plain, source.model, options));
  const loaded = await loadMetrics(others, options);
  const clean = (record: InputRecord): InputRecord => cleanRecord(record, scorer.settings);
  async function* cleanedInput(): AsyncGenerator<InputRecord> {
    for await (const record of wholeInput?.() ?? []) yield clean(record);
  }
  const lookUp = await loaded.firstPass(cleanedInput).catch(async (error: unknown) => {
    await loaded.dispose();
    throw error;
  });
  return {
    description: describe(fromSource?.description ?? plain, loaded, options),
    preview: (record) => lookUp && { ...record, [FINDINGS]: lookUp(clean(record)) },
    expect: loaded.expect && ((record) => loaded.expect?.(clean(record))),
    async work({ [FINDINGS]: findings, ...record }, label = "A record") {
      const cleaned = clean(record);
      const scores = await loaded.measure(cleaned, label, findings as Findings | undefined);
      const features = await fromSource?.measure(withoutMarkdown(cleaned, scorer.settings), label);
      return scorer.scoreWith(record, label, { scores, ...features });
    },
    dispose: loaded.dispose,
  };
}

function describe(earlier: RunDescription, { byName }: LoadedMetrics, options: Setup["options"]): RunDescription {
  const loaded = [...byName].filter(([, { models, settings }]) => models || settings);
  if (loaded.length === 0) return earlier;
  const models = Object.assign({}, ...loaded.map(([, metric]) => metric.models));
  const signatures = loaded.flatMap(([name, { signature, settings = {} }]) =>
    (signature ? [signature] : flatten(settings)).map((part) => `${name}:${part}`),
  );
  const notes = mismatches(byName, options);
  for (const caveat of notes) warn(options, caveat);
  return {
    ...earlier,
    signature: [...namesOf(models), ...signatures, earlier.signature].join("|"),
    settings: { ...earlier.settings, ...Object.fromEntries(loaded.map(([name, { settings }]) => [name, settings])) },
    models: { ...earlier.models, ...models },
    notes: [...(earlier.notes ?? []), ...loaded.flatMap(([, metric]) => metric.notes ?? []), ...notes],
  };
}

function mismatches(byName: LoadedMetrics["byName"], { predictors = {} }: ScoreOptions): string[] {
  return Object.entries(predictors).flatMap(([name, { metrics = {} }]) =>
    Object.entries(metrics).flatMap(([metric, fitted]) => {
      const [then, now] = [fitted, byName.get(metric)].map((each) => ({
        ...{ command: "", signature: "", input: "" },
        ...{ models: each?.models, settings: each?.settings ?? {} },
      }));
      const difference = differenceBetween(then, now);
      return difference
        ? `When the predictor ${name} was fitted on ${metric}, ${difference}. Its predictions may be far off.`
        : [];
    }),
  );
}
