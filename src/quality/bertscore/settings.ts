// bert-score's choices of model, layer and baseline. The figures are written by bench/fixtures/bertscore_tables.py.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { option, UsageError } from "../../errors.ts";
import type { Warn } from "../../observer.ts";
import type { Score } from "../rouge/profiles.ts";

export interface BertScoreOptions {
  /** BERTScore's model, as a Hub id or a folder. By default bert-score's for `lang`: roberta-large for English. */
  encoder?: string;
  /** The layer whose vectors BERTScore compares. By default bert-score's for the model. */
  encoderLayer?: number;
  /** Weigh BERTScore's tokens by their rarity among the references of the whole input. */
  idf?: boolean;
  /** Rescale BERTScore, so that unrelated sentences score about 0. */
  rescale?: boolean;
  /** The texts' language in two letters, or "en-sci". It chooses BERTScore's model and baseline. By default "en". */
  lang?: string;
}

interface Tables {
  version: string;
  layers: Record<string, number>;
  /** By model, language and layer: precision, recall and F1. */
  baselines: Record<string, Record<string, number[][]>>;
}

const TABLES: Tables = JSON.parse(readFileSync(new URL("../../../assets/bertscore.json", import.meta.url), "utf8"));

const ENCODERS: Record<string, string> = {
  en: "FacebookAI/roberta-large",
  "en-sci": "allenai/scibert_scivocab_uncased",
  tr: "dbmdz/bert-base-turkish-cased",
  zh: "google-bert/bert-base-chinese",
};
const MULTILINGUAL = "google-bert/bert-base-multilingual-cased";

/** How far up a model the best layer lies, at the median of bert-score's table. */
const USUAL_DEPTH = 0.75;

export interface BertScoreSettings {
  encoder: string;
  /** Absent for a model that bert-score does not know. */
  layer?: number;
  idf: boolean;
  /** What unrelated sentences score in a language, if scores are to be rescaled. */
  baseline?: Score & { lang: string };
}

export function bertScoreSettings(options: BertScoreOptions): BertScoreSettings {
  const lang = options.lang?.toLowerCase() ?? "en";
  if (!/^([a-z]{2}|en-sci)$/.test(lang)) {
    throw new UsageError(`${option("lang")} takes a language's two letters, such as en or de, and not "${lang}".`);
  }
  const { encoder = ENCODERS[lang] ?? MULTILINGUAL, idf = false } = options;
  const layer = options.encoderLayer ?? entryFor(encoder, TABLES.layers);
  if (layer !== undefined && !(Number.isInteger(layer) && layer >= 0)) {
    throw new UsageError(`${option("encoderLayer")} must be a whole number, 0 or more.`);
  }
  return { encoder, layer, idf, baseline: options.rescale ? baselineOf(encoder, lang, layer) : undefined };
}

/** The layer to read, once the model's depth is known. */
export function layerOf({ encoder, layer }: BertScoreSettings, layers: number, warn: Warn): number {
  if (layer === undefined) {
    const usual = Math.round(USUAL_DEPTH * layers);
    warn(
      `bert-score has no layer for ${encoder}, so layer ${usual} of ${layers} is used. ${option("encoderLayer")} chooses one.`,
    );
    return usual;
  }
  if (layer <= layers) return layer;
  throw new UsageError(`${encoder} has no layer ${layer}. Set ${option("encoderLayer")} to one from 0 to ${layers}.`);
}

/** In the manner of bert-score's own hash, such as `L17_no-idf_version=0.3.13`. */
export function bertScoreSignature({ idf, baseline }: BertScoreSettings, layer: number): string {
  return `L${layer}_${idf ? "idf" : "no-idf"}_version=${TABLES.version}${baseline ? `-rescaled-${baseline.lang}` : ""}`;
}

function baselineOf(encoder: string, lang: string, layer: number | undefined): BertScoreSettings["baseline"] {
  const row = layer === undefined ? undefined : entryFor(encoder, TABLES.baselines)?.[lang]?.[layer];
  if (row) return { lang, precision: row[0], recall: row[1], f1: row[2] };
  const known = Object.keys(TABLES.baselines).filter((model) => TABLES.baselines[model][lang]);
  throw new UsageError(
    `bert-score has no baseline for ${layer === undefined ? "" : `layer ${layer} of `}${encoder} in "${lang}". ` +
      `Leave out ${option("rescale")}${known.length > 0 ? `, or use one of: ${known.join(", ")}` : ""}.`,
  );
}

/** The owners of the models in the tables, by their names. The first that fits counts. */
const OWNERS: [name: RegExp, owner: string][] = [
  [/-turkish-/, "dbmdz"],
  [/-openai-detector$/, "openai-community"],
  [/^deberta-v3-large-mnli$/, "khalidalt"],
  [/^m?deberta-/, "microsoft"],
  [/^(xlm-)?roberta-/, "facebookai"],
  [/^bert-/, "google-bert"],
  [/^bert_/, "google"],
  [/^distil/, "distilbert"],
  [/^scibert/, "allenai"],
  [/^spanbert/, "spanbert"],
  [/^finbert/, "prosusai"],
  [/sup-simcse-/, "princeton-nlp"],
];

/** Another owner's model of the same name is another model. A folder's path has no owner, so its name decides. */
function entryFor<Entry>(encoder: string, table: Record<string, Entry>): Entry | undefined {
  const [, owner, id] = /^(\w[\w.-]*)\/([\w.-]+)(?:@|$)/.exec(encoder.toLowerCase()) ?? [];
  if (owner && owner !== OWNERS.find(([name]) => name.test(id))?.[1]) return undefined;
  const names = [encoder, encoder.split("@")[0]].map((each) => basename(each).toLowerCase());
  return names.filter((name) => Object.hasOwn(table, name)).map((name) => table[name])[0];
}
