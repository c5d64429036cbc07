// A run of `explain`, opened for later analysis.

import { z } from "zod";
import { METHODS } from "../../attribution/methods.ts";
import { forCaller, messageOf, option, SumscopeError } from "../../errors.ts";
import { MODES } from "../../explain/modes.ts";
import { type LoadOptions, loadSummarizer } from "../../models/load.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { type Observer, warn } from "../../observer.ts";
import { checked, storedCount as count } from "../../records/stored.ts";
import { openRun, type Run } from "../../runs/open-run.ts";
import { resultsOf } from "../results.ts";

const Settings = z.object({
  preset: z.enum(["plain", "released"]),
  prompt: z.string(),
  maxSourceTokens: count,
  sourceLanguage: z.string().optional(),
  summaryLanguage: z.string().optional(),
  methods: z.array(z.keyof(z.object(METHODS))),
  layer: z.enum(["encoder", "embeddings"]),
  steps: count,
  occlude: z.enum(["hide", "replace"]),
  twoStage: z.boolean(),
});

/** The part of a result that analyses read. */
const Explained = z.object({
  id: z.union([z.string(), z.number()]).optional(),
  source: z.string(),
  summary: z.string(),
  reference: z.string().optional(),
  references: z.array(z.string()).optional(),
  sentences: z.array(z.object({ start: count, end: count })),
  sourceTokens: z.array(z.object({ token: count, start: count.nullable(), end: count.nullable() })),
  decisions: z.array(
    z.object({
      token: count,
      mode: z.enum(MODES),
      distance: z.object({ lm: z.number(), empty: z.number() }),
      attribution: z.record(z.string(), z.array(z.number())).optional(),
    }),
  ),
  words: z.array(z.object({ start: count, end: count, pos: z.string(), mode: z.enum(MODES), decision: count })),
});

/** `place` counts the results from 0, and `where` names one in messages. */
export type Explained = z.infer<typeof Explained> & { place: number; where: string };

export interface ExplainedRun extends Run {
  settings: z.infer<typeof Settings>;
  documents(): AsyncGenerator<Explained>;
}

export function openExplainedRun(folder: string): ExplainedRun {
  const run = openRun(folder);
  const { command } = run.manifest;
  if (command !== "explain") {
    const writer = forCaller({ library: "explainAll", cli: `explain ${option("out")}` });
    throw new SumscopeError(`${folder} is a run of ${command}. Name a folder that ${writer} wrote.`);
  }
  return {
    ...run,
    settings: intact(Settings, run.manifest.settings, `The manifest of ${folder}`),
    async *documents() {
      let place = 0;
      for await (const { where, value } of resultsOf(run)) {
        yield { ...intact(Explained, value, where), place: place++, where };
      }
      if (place === 0) throw new SumscopeError(`${folder} holds no results. See its errors.jsonl.`);
    },
  };
}

export const intact = <Value>(schema: z.ZodType<Value>, value: unknown, where: string): Value =>
  checked(schema, value, `${where} is damaged`, "Run explain again.");

export interface ReloadOptions extends Pick<LoadOptions, "precision" | "threads" | "memory">, Observer {
  /** Where the run's summarizer is now, if it has moved. */
  model?: string;
}

/** The run's summarizer, at the revision and with the prompt and languages that the run had. */
export async function reloadSummarizer(run: ExplainedRun, options: ReloadOptions): Promise<Summarizer> {
  const { name, revision, configDigest } = run.manifest.models?.summarizer ?? { name: "", revision: "" };
  const { prompt, maxSourceTokens, sourceLanguage, summaryLanguage } = run.settings;
  const load = (from: string): Promise<Summarizer> =>
    loadSummarizer(from, { ...options, prompt, maxSourceTokens, sourceLanguage, summaryLanguage });
  // An adapter's revision starts with its own commit. A trained head lies in a folder, and starts with its base's.
  const [commit] = /^[0-9a-f]{40}(?!.*\+head-)/.exec(revision) ?? [];
  const model = await load(options.model ?? (commit ? `${name}@${commit}` : name)).catch((error: unknown) => {
    if (options.model !== undefined || !(error instanceof SumscopeError)) throw error;
    throw new SumscopeError(`${messageOf(error)} If the run's model has moved, name it with ${option("model")}.`);
  });
  if (model.revision === revision && (!configDigest || model.configDigest === configDigest)) return model;
  const now = model.revision === revision ? "has another configuration or tokenizer" : `is at ${model.revision}`;
  const mismatch = `The run was made with ${name} at ${revision}, but ${model.name} ${now}.`;
  if (options.model === undefined)
    throw new SumscopeError(`${mismatch} Name a copy of the first with ${option("model")}.`);
  warn(options, `${mismatch} The results hold only if their weights are the same.`);
  return model;
}
