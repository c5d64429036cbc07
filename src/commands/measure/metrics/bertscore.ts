import { option } from "../../../errors.ts";
import type { CanEncode, EncodedTexts } from "../../../models/capabilities.ts";
import { encoderIn } from "../../../models/load-encoder.ts";
import { warnerOf } from "../../../observer.ts";
import { bertScore, DocumentFrequencies, equalWeights } from "../../../quality/bertscore/matching.ts";
import { bertScoreSettings, bertScoreSignature, layerOf } from "../../../quality/bertscore/settings.ts";
import { PYTHON_SPACE } from "../../../quality/sacrebleu/counts.ts";
import { referencesOf, summaryOf } from "../../../records/fields.ts";
import type { InputRecord } from "../../../records/record.ts";
import { identityOf } from "../../../runs/signature.ts";
import { TokenSimilarity } from "../../../scoring/similarity.ts";
import type { LoadedMetric, MetricContext } from "./metric.ts";

/** The weights of the summary's tokens, then of each reference's. */
type Weights = number[][];

const OUTER_SPACE = new RegExp(`^[${PYTHON_SPACE}]+|(?<![${PYTHON_SPACE}])[${PYTHON_SPACE}]+$`, "gu");

export async function loadBertScore({ options, pool }: MetricContext): Promise<LoadedMetric<Weights | undefined>> {
  const [settings, warn] = [bertScoreSettings(options), warnerOf(options)];
  // The limit on a source's tokens is not BERTScore's.
  const encoder = await encoderIn(await pool(), settings.encoder, { ...options, maxSourceTokens: undefined });
  const layer = layerOf(settings, encoder.layers, warn);
  const similarity = new TokenSimilarity(encoder, layer, await pool(), (text) => tokenize(encoder, text));
  const frequencies = new DocumentFrequencies();
  const read = (texts: string[]): EncodedTexts[] => texts.map((text) => tokenize(encoder, text));

  const said = new Set<string>();
  function warnOnce(label: string, caveat: string): void {
    if (!said.has(caveat)) warn(`${label}: ${caveat}`);
    said.add(caveat);
  }

  /** bert-score divides by 0 when no token has any weight. */
  function weightsOf({ ids, tokens }: EncodedTexts, idf: number[] | undefined, label: string): number[] {
    if (idf?.some((weight) => weight > 0)) return idf;
    if (idf && tokens[0].length > 0) {
      warnOnce(
        label,
        `every reference in the input holds all the tokens of one of its texts, so ${option("idf")} gives them no ` +
          "weight. Such a text's tokens are weighed equally. IDF needs many different references.",
      );
    }
    return equalWeights(ids);
  }

  return {
    models: { encoder: identityOf(encoder) },
    settings: { layer, idf: settings.idf, baseline: settings.baseline?.lang },
    signature: bertScoreSignature(settings, layer),
    firstPass: settings.idf
      ? {
          add(record) {
            for (const { ids } of read(referencesOf(record))) frequencies.add(ids);
          },
          lookUp: (record) => read(textsOf(record)).map(({ ids }) => frequencies.idfWeights(ids)),
        }
      : undefined,
    expect: (record) => similarity.expect(textsOf(record)),

    async measure(record, label, idf) {
      if (options.encoder === undefined && options.lang === undefined && isInOtherScript(summaryOf(record))) {
        warnOnce(
          label,
          `the summary is not in Latin letters, and ${encoder.name} knows English. Set ${option("lang")}.`,
        );
      }
      const { texts, matrices } = await similarity.compare(textsOf(record));
      const cut = texts.findIndex(({ truncated }) => truncated[0]);
      if (cut >= 0) {
        warn(
          `${label}: BERTScore reads only the first ${encoder.maxTokens} tokens of ${cut ? "a reference" : "the summary"}.`,
        );
      }
      const [summaryWeights, ...weights] = texts.map((text, i) => weightsOf(text, idf?.[i], label));
      const comparisons = matrices.map((cosines, i) => ({ cosines, summaryWeights, referenceWeights: weights[i] }));
      return bertScore(comparisons, settings.baseline);
    },
  };
}

const textsOf = (record: InputRecord): string[] => [summaryOf(record), ...referencesOf(record)];

/** As bert-score's default tokenizers, Transformers' slow ones, do: RoBERTa's adds a space, and BERT's composes accents. */
function tokenize(encoder: CanEncode, text: string): EncodedTexts {
  const [{ kind }, stripped] = [encoder.tokenizer, text.replace(OUTER_SPACE, "")];
  if (kind === "byte-level" && stripped) return encoder.tokenize(` ${stripped}`);
  return encoder.tokenize(kind === "word-piece" ? stripped.normalize("NFC") : stripped);
}

function isInOtherScript(text: string): boolean {
  return (text.match(/\p{Script=Latin}/gu)?.length ?? 0) < (text.match(/\p{L}/gu)?.length ?? 0) / 2;
}
