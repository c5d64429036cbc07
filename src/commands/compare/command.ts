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
import { compareWords, keepMoved, logProbabilityOf, MOST_MOVED } from "../../explain/comparison/words.ts";
import { type Observer, startTask, warn } from "../../observer.ts";
import type { OffsetOptions } from "../../records/offsets.ts";
import { isObject } from "../../records/record.ts";
import { type RunIdentity, signatureOf } from "../../runs/manifest.ts";
import { checkRunFolder, openRunWriter, type RunWriter } from "../../runs/run-folder.ts";
import { Spool } from "../../runs/spool.ts";
import { saveStored } from "../../runs/write-whole.ts";
import type { BootstrapOptions } from "../../stats/bootstrap.ts";
import { print, printable } from "../../terminal/output.ts";
import { itemsHave, wholeCommand } from "../command.ts";
import { OFFSETS, OUTPUT, RESAMPLING } from "../common-options.ts";
import { type ExplainedRun, openExplainedRun } from "../explain/explained-run.ts";
import { printCsv } from "../export/csv.ts";
import { checkOptions, settingsOf, whole } from "../options.ts";
import { noteRunFolder } from "../output.ts";
import { concludeRun } from "../report/conclude.ts";
import { inUnit } from "../results.ts";
import { caveatsOn, countLeftOut, leftOutCaveats, modelName, whyLeftOut } from "./caveats.ts";
import { type Indexed, indexRun, type RunIndex, type Stored } from "./run-index.ts";
import { formatComparison } from "./text.ts";

export const command = wholeCommand({
  about: "show how each word's mode and probability change between two checkpoints, on the same summaries",
  arguments: {
    "<first>": "a run folder of explain",
    "<second>": "another, from explaining the first's results.jsonl with another model",
  },
  options: {
    top: { ...whole(`how many of the words that changed most to print, up to ${MOST_MOVED}`, 0), default: 10 },
    ...RESAMPLING,
    ...OUTPUT,
    ...OFFSETS,
  },
  writes: {
    isResult: ({ sourceRead, words }) => isObject(sourceRead) && Array.isArray(words),
    offsets: ({ words }) => ({
      source: ["sourceRead.first", "sourceRead.second"],
      summary: itemsHave(words, "logRatio") ? ["words", "words.joined"] : [],
    }),
    lists: ["words"],
    rows: { word: ({ words }: ComparedSummary) => words.map((word) => ({ ...word })) },
    usualRows: "word",
  },
  report: () => import("./report.ts"),
  async run(options, first, second) {
    const onSummary = (summary: ComparedSummary): Promise<void> => print(JSON.stringify(summary));
    if (options.csv) await printCsv((add) => compareRuns(first, second, { ...options, onSummary: add }));
    else if (options.json) await compareRuns(first, second, { ...options, onSummary });
    else await print(printable(formatComparison(await compareRuns(first, second, options), options.top)));
    if (options.out !== undefined) noteRunFolder(options.out);
  },
});

export interface CompareOptions extends BootstrapOptions, OffsetOptions, Observer {
  /** A run folder to write. */
  out?: string;
  /** Receives each compared summary with its words, in the first run's order. A promise is waited for. */
  onSummary?(summary: ComparedSummary): unknown;
}

/** Compares, word by word, the summaries that two run folders of `explain` share. No model is loaded. */
export async function compareRuns(first: string, second: string, options: CompareOptions = {}): Promise<Comparison> {
  const [folders, { out, offsets }] = [{ first, second }, options];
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
        writer?.put({ record: i + 1, where, id, error: whyLeftOut(pairing.reason, runs) });
        continue;
      }
      const result = compareSummary(pairing, spool);
      results++;
      tally.add(result, pairing.first.source);
      keepMoved(movedMost, result, String(result.id ?? `#${results}`));
      const given = await inUnit(result, offsets);
      writer?.put({ record: i + 1, where, result: given });
      await options.onSummary?.(given);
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
      leftOut: countLeftOut(pairings, runs),
      caveats: [...leftOut, ...caveatsOn(runs, indexes, pairings, table)],
      ...table,
      movedMost,
    };
    for (const caveat of comparison.caveats) warn(options, caveat);
    if (writer && out !== undefined) {
      saveStored(comparison, join(out, "comparison.json"));
      writer.finish({ records: pairings.length, results, errors: pairings.length - results });
      await concludeRun(out, options);
    }
    return comparison;
  } finally {
    spool.close();
    writer?.close();
  }
}

function compareSummary(pair: Both<Indexed>, spool: Spool): ComparedSummary {
  const stored = both((side): Stored => JSON.parse(spool.read(pair[side])));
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
