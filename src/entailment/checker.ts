// An entailment model: does a premise entail a hypothesis, contradict it, or neither?
import { OWN_CHECKER } from "../checkpoint/repository.ts";
import { option, SumscopeError } from "../errors.ts";
import type { CanClassify, EncodedTexts, EncoderOutput, Model } from "../models/capabilities.ts";
import type { LoadOptions } from "../models/load.ts";
import { encoderIn } from "../models/load-encoder.ts";
import { ModelPool } from "../models/pool.ts";
import type { Observer } from "../observer.ts";
import { dot, sum } from "../stats/describe.ts";
import { rowOf } from "../tensor/array.ts";
import type { Precision } from "../tensor/devices.ts";
import { isEnglish } from "../text/language.ts";
import type { Span } from "../text/span.ts";
import { lowerCase } from "../text/words.ts";
import { formatOf, ROLES, type Role } from "./formats.ts";

export const DEFAULT_CHECKER = OWN_CHECKER;
export const MULTILINGUAL_CHECKER = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7";
const ENGLISH_ONLY = [
  DEFAULT_CHECKER,
  "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
  "cross-encoder/nli-deberta-v3-base",
];

export type CheckerOptions = Omit<LoadOptions, "prompt" | "maxSourceTokens" | "sourceLanguage" | "summaryLanguage">;

export interface Checker extends Pick<Model, "name" | "revision" | "configDigest" | "precision"> {
  /** Frees the model. */
  dispose(): Promise<void>;
  /** @internal */
  readonly encoder: CanClassify;
  /** @internal */
  judge(pairs: readonly Pair[]): Promise<Judgment[]>;
  /** @internal Another checker, which is loaded once and freed with this one. */
  beside(name: string): Promise<Checker>;
}

export const isChecker = (model: object): model is Checker => "judge" in model;

export interface Pair {
  premise: string;
  hypothesis: string;
}

export interface Judgment {
  /** The log-odds that the premise does not entail the hypothesis. */
  doubt: number;
  /** If it does not, the probability that it contradicts it. 0 from a model that has no such label. */
  contradiction: number;
  /** Of the hypothesis. */
  tokens: JudgedToken[];
  /** Whether the model read less than the whole premise. */
  truncated: boolean;
}

export interface JudgedToken extends Span {
  /** [2 × width]: its states in a middle layer and in the last. */
  state: Float32Array;
  /** The cosine with the likest token of the premise, and where that ends. */
  similarity: number;
  likest: number;
}

/** Loads an entailment model from a Hub id or a folder. On the CPU, its precision is by default `int8`. */
export async function loadChecker(name = DEFAULT_CHECKER, options: CheckerOptions = {}): Promise<Checker> {
  const pool = await ModelPool.open({ ...options, precision: checkerPrecision(options) });
  return checkerIn(pool, name, options).catch(async (error: unknown) => {
    await pool.dispose();
    throw error;
  });
}

export const checkerPrecision = ({ precision, device = "cpu" }: CheckerOptions): Precision =>
  precision ?? (device === "cpu" ? "int8" : "float32");

async function checkerIn(pool: ModelPool, name: string, observer: Observer): Promise<Checker> {
  const encoder = await encoderIn(pool, name, observer);
  const { roles, encode } = formatOf(encoder);
  // Two thirds of the way up, a state holds most about a token's meaning. At the top, it holds the verdict on it.
  const layers = [Math.ceil((2 * encoder.layers) / 3), encoder.layers];
  return {
    name: encoder.name,
    revision: encoder.revision,
    configDigest: encoder.configDigest,
    precision: encoder.precision,
    dispose: pool.dispose,
    encoder,
    beside: (other) => checkerIn(pool, other, observer),
    async judge(pairs) {
      const inputs = pairs.map(({ premise, hypothesis }) => {
        // A name is other tokens in other capitals, so a text that has lost them is compared in lower case.
        const cased = [premise, hypothesis].every((text) => /\p{Lu}/u.test(text));
        return cased ? encode(premise, hypothesis) : encode(lowerCase(premise), lowerCase(hypothesis));
      });
      const outputs = await encoder.run(inputs, { layers, logits: true });
      return outputs.map((output, i) => judgmentOf(inputs[i], output, roles));
    },
  };
}

function judgmentOf(
  { tokens: [premise, hypothesis], truncated }: EncodedTexts,
  { logits, states: [middle, last] }: EncoderOutput,
  roles: readonly Role[],
): Judgment {
  const top = Math.max(...logits);
  const [entailment, contradiction, neither] = ROLES.map((role) =>
    sum(logits.map((logit, i) => (roles[i] === role ? Math.exp(logit - top) : 0))),
  );
  const withLength = ({ position }: { position: number }): [Float32Array, number] => {
    const state = rowOf(middle, position);
    return [state, Math.sqrt(dot(state, state))];
  };
  const others = premise.map(withLength);
  return {
    doubt: Math.log((contradiction + neither) / entailment),
    contradiction: contradiction / (contradiction + neither),
    truncated: truncated[0],
    tokens: hypothesis.map((token) => {
      const [state, length] = withLength(token);
      const cosines = others.map(([other, otherLength]) => dot(state, other) / (length * otherLength));
      const similarity = Math.max(-1, ...cosines);
      const likest = premise[cosines.indexOf(similarity)]?.end ?? 0;
      const both = new Float32Array(2 * state.length);
      both.set(state);
      both.set(rowOf(last, token.position), state.length);
      return { start: token.start, end: token.end, state: both, similarity, likest };
    }),
  };
}

/** The calibrated checkers' verdicts on another language would mean nothing. Any other is the user's choice, and is trusted. */
export function checkLanguage({ name }: Checker, ...texts: string[]): void {
  if (!ENGLISH_ONLY.includes(name) || texts.every(isEnglish)) return;
  throw new SumscopeError(
    "The text does not seem to be English, the only language that the checker knows. " +
      `Name one that knows its language, such as ${option("checker", MULTILINGUAL_CHECKER)}.`,
  );
}

/** An English vocabulary has few tokens with other letters. One of bytes has none, though they are spelt so. */
export function isMultilingual(model: Model): boolean {
  const { pieces, kind } = model.tokenizer;
  const foreign = pieces.filter((piece) => /(?![a-zA-Z])\p{L}/u.test(piece));
  return kind !== "byte-level" && foreign.length > 0.2 * pieces.length;
}
