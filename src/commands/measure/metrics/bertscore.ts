import { option, SumscopeError } from "../../../errors.ts";
import type { CanEncode, EncodedTexts } from "../../../models/capabilities.ts";
import { encoderIn } from "../../../models/load-encoder.ts";
import { firstOfEach, warnerOf } from "../../../observer.ts";
import { bertScore, DocumentFrequencies, equalWeights } from "../../../quality/bertscore/matching.ts";
import { bertScoreSettings, bertScoreSignature, layerOf } from "../../../quality/bertscore/settings.ts";
import { isLiteral } from "../../../quality/rouge/settings.ts";
import { PYTHON_SPACE } from "../../../quality/sacrebleu/counts.ts";
import { type InputRecord, referencesOf, summaryOf } from "../../../records/record.ts";
import { identityOf } from "../../../runs/manifest.ts";
import { TokenSimilarity } from "../../../scoring/similarity.ts";
import { splitSentences } from "../../../text/sentences.ts";
import type { LoadedMetric, MetricContext } from "./metric.ts";

/** The weights of the summary's tokens, then of each reference's. */
type Weights = number[][];

const OUTER_SPACE = new RegExp(`^[${PYTHON_SPACE}]+|(?<![${PYTHON_SPACE}])[${PYTHON_SPACE}]+$`, "gu");

/** Two texts of this many have 400 MB of cosines. */
const MOST_TOKENS = 10_000;

export async function loadBertScore({ options, models, records }: MetricContext): Promise<LoadedMetric<Weights>> {
  const [settings, warn] = [bertScoreSettings(options), warnerOf(options)];
  const encoder = await encoderIn(await models.pool(), settings.encoder, options);
  const layer = layerOf(settings, encoder.layers, warn);
  const cuts = isLiteral(options);
  const read = (text: string): EncodedTexts[] => (cuts ? [tokenize(encoder, text)] : windowsOf(encoder, text));
  const idsOf = (text: string): number[] => read(text).flatMap(({ ids }) => ids);
  const fits = (text: string): boolean =>
    cuts ||
    Buffer.byteLength(text) < MOST_TOKENS ||
    (text.length < 20 * MOST_TOKENS && idsOf(text).length <= MOST_TOKENS);
  const similarity = new TokenSimilarity(encoder, layer, await models.pool(), read);
  const tellOnce = firstOfEach(warn);
  const warnOnce = (label: string, caveat: string): void => tellOnce(`${label}: ${caveat}`, caveat);

  const frequencies = new DocumentFrequencies();
  for await (const record of settings.idf ? records() : []) {
    for (const text of referencesOf(record).filter(fits)) frequencies.add(idsOf(text));
  }
  const idfOf = (text: string): number[] => frequencies.idfWeights(idsOf(text));

  /** bert-score divides by 0 when no token has any weight. */
  function weightsOf(windows: EncodedTexts[], idf: number[] | undefined, label: string): number[] {
    if (idf?.some((weight) => weight > 0)) return idf;
    if (idf && windows[0].tokens[0].length > 0) {
      warnOnce(
        label,
        `every reference in the input holds all the tokens of one of its texts, so ${option("idf")} gives them no ` +
          "weight. Such a text's tokens are weighed equally. IDF needs many different references.",
      );
    }
    return windows.flatMap(({ ids }) => equalWeights(ids));
  }

  return {
    models: { encoder: identityOf(encoder) },
    settings: { layer, idf: settings.idf, baseline: settings.baseline?.lang },
    signature: bertScoreSignature(settings, layer) + (cuts ? "" : "-uncut"),
    lookUp: settings.idf ? (record) => textsOf(record).filter(fits).map(idfOf) : undefined,
    expect: (record) => similarity.expect(textsOf(record).filter(fits)),

    async measure(record, label, idf) {
      if (options.encoder === undefined && options.lang === undefined && isInOtherScript(summaryOf(record))) {
        const caveat = `summary is not in Latin letters, and ${encoder.name} knows English. Set ${option("lang")}.`;
        if (!cuts) throw new SumscopeError(`The ${caveat}`);
        warnOnce(label, `the ${caveat}`);
      }
      if (!textsOf(record).every(fits)) {
        throw new SumscopeError(`BERTScore takes texts of up to ${MOST_TOKENS} tokens. Score this record in parts.`);
      }
      const { texts, matrices } = await similarity.compare(textsOf(record));
      const cut = texts.findIndex(([{ truncated }]) => truncated[0]);
      const which = cut ? "a reference" : "the summary";
      if (cut >= 0) warn(`${label}: BERTScore reads only the first ${encoder.maxTokens} tokens of ${which}.`);
      const [summaryWeights, ...weights] = texts.map((text, i) => weightsOf(text, idf?.[i], label));
      const comparisons = matrices.map((cosines, i) => ({ cosines, summaryWeights, referenceWeights: weights[i] }));
      return bertScore(comparisons, settings.baseline);
    },
  };
}

const textsOf = (record: InputRecord): string[] => [summaryOf(record), ...referencesOf(record)];

/** Halves a text until each part fits, between sentences where it can, so that no token is read without context. */
function windowsOf(encoder: CanEncode, text: string): EncodedTexts[] {
  const whole = tokenize(encoder, text);
  if (!whole.truncated[0] || text.length < 2) return [whole];
  const middle = text.length >> 1;
  const isCentral = (at: number): boolean => Math.abs(at - middle) < middle / 2;
  const breaks = [...splitSentences(text).map(({ start }) => start), text.indexOf(" ", middle)];
  const at = breaks.find(isCentral) ?? middle;
  return [text.slice(0, at), text.slice(at)].flatMap((half) => windowsOf(encoder, half));
}

/** As bert-score's default tokenizers, Transformers' slow ones, do: RoBERTa's adds a space, and BERT's composes accents. */
function tokenize(encoder: CanEncode, text: string): EncodedTexts {
  const [{ kind }, stripped] = [encoder.tokenizer, text.replace(OUTER_SPACE, "")];
  if (kind === "byte-level" && stripped) return encoder.tokenize(` ${stripped}`);
  return encoder.tokenize(kind === "word-piece" ? stripped.normalize("NFC") : stripped);
}

function isInOtherScript(text: string): boolean {
  return (text.match(/\p{Script=Latin}/gu)?.length ?? 0) < (text.match(/\p{L}/gu)?.length ?? 0) / 2;
}
