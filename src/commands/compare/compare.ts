import { hash } from "node:crypto";
import { basename, join, resolve } from "node:path";
import { SumscopeError } from "../../errors.ts";
import {
  type Both,
  both,
  COMPARISON_VERSION,
  type ComparedSummary,
  type Comparison,
  type MovedWord,
  SIDES,
} from "../../explain/comparison/comparison.ts";
import { pairResults } from "../../explain/comparison/pairing.ts";
import { ChangeTally } from "../../explain/comparison/table.ts";
import { compareWords, keepMoved, logProbabilityOf } from "../../explain/comparison/words.ts";
import { type Observer, startTask, warn } from "../../observer.ts";
import type { OffsetOptions } from "../../records/offsets.ts";
import { type RunIdentity, signatureOf } from "../../runs/manifest.ts";
import { checkRunFolder, openRunWriter, type RunWriter } from "../../runs/run-folder.ts";
import { Spool } from "../../runs/spool.ts";
import { writeWhole } from "../../runs/write-whole.ts";
import type { BootstrapOptions } from "../../stats/bootstrap.ts";
import { OFFSETS, RESAMPLING } from "../common-options.ts";
import { type ExplainedRun, openExplainedRun } from "../explain/explained-run.ts";
import { checkOptions, settingsOf } from "../options.ts";
import { concludeRun } from "../report/conclude.ts";
import { inUnit } from "../results.ts";
import {
  countLeftOut,
  leftOutCaveats,
  modelName,
  runCaveats,
  settingCaveats,
  textCaveats,
  whyLeftOut,
} from "./caveats.ts";
import { type Indexed, indexRun, type RunIndex, storedResult } from "./run-index.ts";

export interface CompareOptions extends BootstrapOptions, OffsetOptions, Observer {
  /** A run folder to write. */
  out?: string;
  /** Receives each compared summary with its words, in the first run's order. A promise is waited for. */
  onSummary?(summary: ComparedSummary): unknown;
}

/** Compares, word by word, the summaries that two run folders of `explain` share. No model is loaded. */
export async function compareRuns(first: string, second: string, options: CompareOptions = {}): Promise<Comparison> {
  let comparison: Comparison | undefined;
  const summaries = compareEach({ first, second }, options, (whole) => {
    comparison = whole;
  });
  for await (const summary of summaries) await options.onSummary?.(summary);
  return comparison as Comparison;
}

/** Yields each compared summary, and at the end hands the figures to `conclude`. */
export async function* compareEach(
  folders: Both<string>,
  options: CompareOptions,
  conclude?: (comparison: Comparison) => void,
): AsyncGenerator<ComparedSummary> {
  const { out, offsets } = options;
  checkOptions(OFFSETS, options);
  const settings = settingsOf(RESAMPLING, options);
  const runs = both((side) => openExplainedRun(folders[side]));
  if (out !== undefined) checkRunFolder(out);
  const spool = new Spool();
  let writer: RunWriter | undefined;
  try {
    const indexes = {
      first: await indexRun(runs.first, spool, options),
      second: await indexRun(runs.second, spool, options),
    };
    const pairings = pairResults(
      both((side) => indexes[side].results),
      both((side) => indexes[side].failed.ids),
    );
    const leftOut = leftOutCaveats(pairings, runs);
    if (pairings.every(({ reason }) => reason)) {
      throw new SumscopeError(["The runs share no summary of the same source.", ...leftOut].join("\n"));
    }

    const identity = identityOf(runs, indexes, { ...settings, ...(offsets === "code-points" && { offsets }) });
    if (out !== undefined) writer = await openRunWriter(out, identity);

    const progress = startTask(options, "comparing");
    const tally = new ChangeTally(settings);
    const movedMost: MovedWord[] = [];
    let results = 0;
    for (const [i, pairing] of pairings.entries()) {
      progress((i + 1) / pairings.length);
      const { where, id } = (pairing.first ?? pairing.second) as Indexed;
      if (pairing.reason) {
        await writer?.put({ record: i + 1, where, id, error: whyLeftOut(pairing.reason, runs) });
        continue;
      }
      const result = compareSummary(pairing, spool);
      results++;
      tally.add(result, pairing.first.source);
      keepMoved(movedMost, result, String(result.id ?? `#${results}`));
      const given = await inUnit(result, offsets);
      await writer?.put({ record: i + 1, where, result: given });
      yield given;
    }

    const table = tally.table();
    const comparison: Comparison = {
      formatVersion: COMPARISON_VERSION,
      signature: identity.signature,
      runs: both((side) => ({
        folder: folders[side],
        model: modelName(runs[side]),
        signature: runs[side].manifest.signature,
      })),
      confidence: settings.confidence,
      leftOut: countLeftOut(pairings),
      caveats: [
        ...leftOut,
        ...runCaveats(runs, indexes),
        ...settingCaveats(runs),
        ...textCaveats(pairings, runs, table),
      ],
      ...table,
      movedMost,
    };
    for (const caveat of comparison.caveats) warn(options, caveat);
    if (writer && out !== undefined) {
      writeWhole(join(out, "comparison.json"), `${JSON.stringify(comparison, null, 2)}\n`);
      await writer.finish({ records: pairings.length, results, errors: pairings.length - results });
      await concludeRun(out, options);
    }
    conclude?.(comparison);
  } finally {
    spool.close();
    await writer?.close();
  }
}

function compareSummary(pair: Both<Indexed>, spool: Spool): ComparedSummary {
  const stored = both((side) => storedResult(spool, pair[side]));
  return {
    ...stored.second.record,
    ...stored.first.record,
    sourceRead: both((side) => pair[side].sourceRead),
    logProbability: both((side) => logProbabilityOf(stored[side].decisions)),
    words: compareWords(stored.first.record.summary, stored),
  };
}

function identityOf(runs: Both<ExplainedRun>, indexes: Both<RunIndex>, own: object): RunIdentity {
  const bySide = <Value>(fieldsOf: (run: ExplainedRun) => Record<string, Value>): Record<string, Value> =>
    Object.fromEntries(
      SIDES.flatMap((side) => Object.entries(fieldsOf(runs[side])).map(([name, value]) => [`${side}.${name}`, value])),
    );
  const models = bySide(({ manifest }) => manifest.models ?? {});
  const settings = {
    ...bySide(({ settings: { preset, prompt, maxSourceTokens } }) => ({ preset, prompt, maxSourceTokens })),
    ...own,
  };
  return {
    command: "compare",
    input: SIDES.map((side) => basename(resolve(runs[side].folder))).join(" and "),
    inputDigest: hash("sha256", indexes.first.digest + indexes.second.digest),
    signature: signatureOf("compare", models, settings),
    settings,
    models,
  };
}
