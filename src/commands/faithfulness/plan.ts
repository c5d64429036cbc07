// What a test of faithfulness compares: its methods, settings and decisions. Found before any model is loaded.

import { METHODS } from "../../attribution/methods.ts";
import { option, SumscopeError, UsageError } from "../../errors.ts";
import { BASELINES } from "../../explain/faithfulness/rankings.ts";
import { SETTING_NAMES, SETTINGS, type SettingName } from "../../explain/faithfulness/settings.ts";
import { type Observer, warn } from "../../observer.ts";
import { groupBy } from "../../stats/describe.ts";
import { seededRandom, shuffled } from "../../stats/random.ts";
import { RESAMPLING } from "../common-options.ts";
import type { Explained, ExplainedRun } from "../explain/explained-run.ts";
import { type Checked, choices, list, repeated, toggle, whole } from "../options.ts";
import { type ImportedScores, importScores, scoresFor } from "./imported-scores.ts";

export const OPTIONS = {
  methods: { ...list("the methods to compare (default: random, lead, the run's and the imported)"), flag: "--method" },
  settings: { ...choices("by default all of", "setting", SETTING_NAMES), flag: "--setting" },
  imports: { ...repeated("another tool's scores as JSON Lines, or another run folder", "<file>"), flag: "--import" },
  allDecisions: { ...toggle("test every decision that has scores, not only those in mode CT"), default: false },
  sample: whole("test this many decisions, drawn at random", 1),
  ...RESAMPLING,
};

type FaithfulnessPlanOptions = Checked<typeof OPTIONS> & Observer;

export interface FaithfulnessPlan {
  methods: string[];
  settings: SettingName[];
  /** The steps to test, by the document's place. */
  steps: Map<number, number[]>;
  /** By method other than a baseline, each decision's scores. */
  scoresOf(document: Explained): Map<string, (ArrayLike<number> | undefined)[]>;
}

export async function planFaithfulness(run: ExplainedRun, options: FaithfulnessPlanOptions): Promise<FaithfulnessPlan> {
  const { sample = Infinity, seed, allDecisions } = options;
  const settings = chooseSettings(run, options);
  const imported = await importScores(options.imports ?? []);
  const methods = chooseMethods(run, imported, options.methods);

  const scored = methods.filter((method) => !Object.hasOwn(BASELINES, method));
  const scoresOf: FaithfulnessPlan["scoresOf"] = (document) =>
    new Map(
      scored.map((method) => {
        const documents = imported.get(method);
        const own = document.decisions.map(({ attribution }) => attribution?.[method]);
        return [method, documents ? scoresFor(documents, document, run.manifest.settings.offsets) : own];
      }),
    );

  const candidates: { place: number; step: number; lacks?: string }[] = [];
  for await (const document of run.documents()) {
    const scores = scoresOf(document);
    for (const [step, { mode }] of document.decisions.entries()) {
      const lacks = scored.find((method) => !scores.get(method)?.[step]);
      if (allDecisions || mode === "CT") candidates.push({ place: document.place, step, lacks });
    }
  }
  if (candidates.length === 0) {
    throw new SumscopeError(`${run.folder} has no decision in mode CT. Give both commands ${option("allDecisions")}.`);
  }
  const usable = candidates.filter(({ lacks }) => lacks === undefined);
  const lacking = candidates.find(({ lacks }) => lacks !== undefined)?.lacks;
  if (lacking !== undefined) {
    const fix = imported.has(lacking) ? "Check the ids of its lines." : `Run explain with ${option("allDecisions")}.`;
    const problem = `${candidates.length - usable.length} of ${candidates.length} decisions lack scores, as of ${lacking}`;
    if (usable.length === 0) throw new SumscopeError(`${problem}. ${fix}`);
    warn(options, `${problem}, and are left out for every method. ${fix}`);
  }

  const chosen = groupBy(shuffled(usable, seededRandom(seed)).slice(0, sample), ({ place }) => place);
  const steps = new Map([...chosen].map(([place, own]) => [place, own.map(({ step }) => step).sort((a, b) => a - b)]));
  return { methods, settings, steps, scoresOf };
}

function chooseSettings(run: ExplainedRun, { settings, onNote }: FaithfulnessPlanOptions): SettingName[] {
  if (settings?.length === 0) throw new UsageError(`Name a setting. Choose from: ${SETTING_NAMES.join(", ")}.`);
  const chosen = [...new Set(settings ?? SETTING_NAMES)];
  const byToken = chosen.filter((name) => SETTINGS[name].unit === "tokens");
  if (!run.settings.twoStage || byToken.length === chosen.length) return chosen;
  const reason = "Two-stage scores cover only two sentences, so they cannot rank the rest.";
  if (settings)
    throw new UsageError(`${reason} Choose settings of tokens, or run explain without ${option("twoStage")}.`);
  onNote?.(`${reason} Only tokens are tested.`);
  return byToken;
}

function chooseMethods(run: ExplainedRun, imported: ImportedScores, asked?: readonly string[]): string[] {
  const own = [...new Set([...Object.keys(BASELINES), ...run.settings.methods])];
  const clash = own.find((method) => imported.has(method));
  if (clash) throw new UsageError(`The run has a method named ${clash} too. Give the imported one another "method".`);
  const available = [...own, ...imported.keys()];
  if (!asked && available.length === Object.keys(BASELINES).length) {
    throw new SumscopeError(
      `${run.folder} holds no attributions to test. ` +
        `Run explain with ${option("methods", ["attention", "input-gradient"])}, or add ${option("imports")}.`,
    );
  }
  const absent = asked?.find((method) => !available.includes(method));
  if (absent !== undefined && Object.hasOwn(METHODS, absent)) {
    throw new SumscopeError(`${run.folder} has no scores of ${absent}. Run explain with ${option("methods", asked)}.`);
  }
  if (absent !== undefined || asked?.length === 0) {
    throw new UsageError(`There is no method "${absent ?? ""}". This run has: ${available.join(", ")}.`);
  }
  return [...new Set(asked ?? available)];
}
