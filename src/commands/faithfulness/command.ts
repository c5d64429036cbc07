import { join } from "node:path";
import type { MethodName } from "../../attribution/methods.ts";
import { SumscopeError } from "../../errors.ts";
import { costsOf } from "../../explain/faithfulness/costs.ts";
import { BASELINES, rankByScore } from "../../explain/faithfulness/rankings.ts";
import { queriesFor, type Trial, trialsOf } from "../../explain/faithfulness/settings.ts";
import { type DocumentLosses, type Faithfulness, tabulate } from "../../explain/faithfulness/table.ts";
import type { Document, Preset } from "../../explain/preset.ts";
import { announce, secondsFor } from "../../models/estimate.ts";
import type { ModelInput } from "../../models/frame.ts";
import { chunks } from "../../models/runtime/batches.ts";
import { operationsOfQueries } from "../../models/runtime/cost.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { type Progress, startTask, warnerOf } from "../../observer.ts";
import { type Cache, openCache } from "../../runs/cache.ts";
import { hashOf } from "../../runs/fingerprints.ts";
import { watchForUnread } from "../../runs/gate.ts";
import { digestOf, identityOf, signatureOf, weightsOf } from "../../runs/manifest.ts";
import { groupBy, mean, sum } from "../../stats/describe.ts";
import { seededRandom } from "../../stats/random.ts";
import { print, printable } from "../../terminal/output.ts";
import { wholeCommand } from "../command.ts";
import { MACHINE } from "../common-options.ts";
import {
  type Explained,
  type ExplainedRun,
  openExplainedRun,
  type ReloadOptions,
  reloadSummarizer,
} from "../explain/explained-run.ts";
import { PRESETS } from "../explain/options.ts";
import { checkOptions, type Given, model, toggle } from "../options.ts";
import { refreshReport } from "../output.ts";
import { onlyResult } from "../report/content.ts";
import { type FaithfulnessPlan, OPTIONS, planFaithfulness } from "./plan.ts";
import { formatFaithfulness } from "./text.ts";

export const command = wholeCommand({
  about: "compare a run's attribution methods, by displaying or removing what each picks",
  arguments: { "<run>": "a run folder of explain" },
  options: {
    json: toggle("print the tables as one line of JSON"),
    model: model("where the run's summarizer is now, if it has moved"),
    ...OPTIONS,
    ...MACHINE,
  },
  writes: { isResult: ({ settings, costs }) => Array.isArray(settings) && Array.isArray(costs) },
  report: async () => ({ gather: (run) => onlyResult<Faithfulness>(run, [], (faithfulness) => ({ faithfulness })) }),
  async run(options, folder) {
    const result = await faithfulness(folder, options);
    await print(options.json ? JSON.stringify(result) : printable(formatFaithfulness(result)));
    await refreshReport(folder);
  },
});

export interface FaithfulnessOptions extends Given<typeof OPTIONS>, ReloadOptions {}

/** Losses reach the cache after this many passes. */
const PASSES_PER_SAVE = 64;

interface Test {
  run: ExplainedRun;
  plan: FaithfulnessPlan;
  /** Starting its decoder as the run's preset does. */
  model: Summarizer;
  preset: Preset;
  seed: number;
  cache: Cache;
}

/** Tests how faithful the attributions in a run folder of `explain` are, and saves the result there. */
export async function faithfulness(folder: string, given: FaithfulnessOptions = {}): Promise<Faithfulness> {
  const options = checkOptions(OPTIONS, given);
  const { resamples, confidence, seed, sample, allDecisions } = options;
  const run = openExplainedRun(folder);
  await watchForUnread(folder, options);
  const plan = await planFaithfulness(run, options);
  const summarizer = await reloadSummarizer(run, options);
  try {
    const preset = PRESETS[run.settings.preset](summarizer);
    const cache = await openCache(join(folder, "faithfulness.cache"), warnerOf(options));
    const test = { run, plan, preset, seed, cache, model: preset.scorer(summarizer) };
    const decisions = sum([...plan.steps.values()].map(({ length }) => length));

    const { operations, costs } = await survey(test);
    await announce(test.model, `Testing ${decisions} decisions`, operations, options);
    const documents = await measure(test, operations, startTask(options, "testing faithfulness"));

    const { methods, settings } = plan;
    const resampling = { resamples, confidence, seed };
    const described = { ...run.settings, methods, allDecisions, sample, ...resampling };
    const result: Faithfulness = {
      formatVersion: 1,
      signature: signatureOf("faithfulness", { summarizer: identityOf(summarizer) }, described),
      documents: documents.length,
      decisions,
      ...resampling,
      settings: settings.map((setting) => tabulate(documents, setting, methods, resampling)),
      costs,
    };
    run.saveAnalysis("faithfulness", result, warnerOf(options));
    return result;
  } finally {
    await summarizer.dispose();
  }
}

/** The operations that the test has yet to do, and what each of the run's own methods cost. */
async function survey(test: Test): Promise<{ operations: number; costs: Faithfulness["costs"] }> {
  const { run, plan, model, preset } = test;
  const own = [...Object.keys(BASELINES), ...run.settings.methods];
  const methods = plan.methods.filter((method): method is MethodName => own.includes(method));
  const costs: ReturnType<typeof costsOf> = [];
  let operations = 0;
  for await (const { explained, document, pending } of documentsToTest(test)) {
    operations += operationsOfQueries(model, pending);
    costs.push(...costsOf({ model, preset, document }, explained.decisions, { ...run.settings, methods }));
  }
  const averaged = [...groupBy(costs, ({ method }) => method)].map(async ([method, each]) => {
    const operations = mean(each.map((cost) => cost.operations));
    const passes = mean(each.map((cost) => cost.passes));
    return { method, passes, gigaflops: operations / 1e9, seconds: await secondsFor(model, operations) };
  });
  return { operations, costs: await Promise.all(averaged) };
}

async function measure(test: Test, operations: number, progress: Progress): Promise<DocumentLosses[]> {
  const { model, cache } = test;
  const documents: DocumentLosses[] = [];
  let done = 0;
  for await (const { steps, trials, pending, keyOf } of documentsToTest(test)) {
    const byLength = pending.toSorted((a, b) => a.input.ids.length - b.input.ids.length);
    for (const queries of chunks(byLength, PASSES_PER_SAVE)) {
      const work = operationsOfQueries(model, queries);
      const logProbs = await model.logProbs(queries, (share) => progress((done + share * work) / operations));
      cache.add(
        queries.flatMap(({ input, steps }, i) => steps.map((step, j) => [keyOf(input, step), -logProbs[i][j]])),
      );
      done += work;
    }
    const totals = new Map<string, number>();
    for (const { cell, input, step } of trials) {
      totals.set(cell, (totals.get(cell) ?? 0) + (cache.get(keyOf(input, step)) as number));
    }
    documents.push({ decisions: steps.length, totals });
  }
  return documents;
}

interface DocumentTest {
  explained: Explained;
  document: Document;
  steps: number[];
  trials: Trial[];
  /** The passes whose losses the cache lacks. */
  pending: ReturnType<typeof queriesFor>;
  keyOf(input: ModelInput, step: number): string;
}

async function* documentsToTest({ run, plan, model, preset, seed, cache }: Test): AsyncGenerator<DocumentTest> {
  const comma = model.tokenizer.idOf(",");
  for await (const explained of run.documents()) {
    const steps = plan.steps.get(explained.place);
    if (!steps) continue;
    const document = preset.document(explained.source, explained.sentences);
    checkTokens(explained, document);
    const material = {
      ...document,
      frame: preset.shorten(document.frame),
      fillerToken: model.fillerToken,
      comma: comma === undefined ? [] : [comma],
    };

    const scores = plan.scoresOf(explained);
    const decisions = steps.map((step) => {
      // A decision's random ranking does not depend on which others were sampled.
      const random = seededRandom(Number.parseInt(digestOf([seed, document.frame.ids, step], 12), 16));
      const rank = (method: string): ReturnType<typeof rankByScore> => {
        const own = scores.get(method)?.[step];
        return own ? rankByScore(material, own) : BASELINES[method](material, random);
      };
      return { step, rankings: new Map(plan.methods.map((method) => [method, rank(method)])) };
    });

    const summary = explained.decisions.map(({ token }) => token);
    const keyOf: DocumentTest["keyOf"] = ({ ids }, step) =>
      hashOf(JSON.stringify([...weightsOf(identityOf(model)), ids, summary.slice(0, step + 1)]), 12);
    const trials = trialsOf(material, decisions, plan.settings);
    const unknown = trials.filter(({ input, step }) => cache.get(keyOf(input, step)) === undefined);
    yield { explained, document, steps, trials, pending: queriesFor(unknown, summary), keyOf };
  }
}

function checkTokens({ where, sourceTokens, decisions }: Explained, { frame }: Document): void {
  const rows = decisions.flatMap(({ attribution = {} }) => Object.values(attribution));
  const sameIds = `${frame.ids}` === `${sourceTokens.map(({ token }) => token)}`;
  if (sameIds && rows.every(({ length }) => length === frame.ids.length)) return;
  throw new SumscopeError(`${where}: its tokens or scores do not fit its source under this model. Run explain again.`);
}
