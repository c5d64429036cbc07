// A GGUF file as a summarizer and as a language model. llama.cpp gives next-token distributions, and nothing within.
import type { Token } from "node-llama-cpp";
import { option, UsageError } from "../../errors.ts";
import { type Observer, warn } from "../../observer.ts";
import { type LanguageModel, tokensAskedIn } from "../capabilities.ts";
import type { InputOptions } from "../frame.ts";
import type { ModelPool } from "../pool.ts";
import { chatConventions } from "../runtime/conventions.ts";
import { plainGeneration } from "../runtime/generation-settings.ts";
import { type NextScores, search } from "../runtime/search.ts";
import type { Companions, Summarizer } from "../summarizer.ts";
import { type GgufFile, openGguf } from "./file.ts";
import { Session } from "./session.ts";

/** Enough rows to time the model by. */
const TIMED_ROWS = 128;

export async function ggufLanguageModel(pool: ModelPool, name: string, observer: Observer): Promise<LanguageModel> {
  const file = await openGguf(pool, name, observer);
  return languageModelOf(file, new Session(file, pool));
}

export async function ggufSummarizer(
  pool: ModelPool,
  name: string,
  companionsWith: (itself: () => LanguageModel) => Companions,
  options: InputOptions & Observer,
): Promise<Summarizer> {
  const file = await openGguf(pool, name, options);
  const { revision, model, tokenizer, vocabularySize, template } = file;
  if (!template && options.prompt === undefined && name.startsWith("ollama:")) {
    warn(options, `The file of ${name} has no chat template. Write Ollama's TEMPLATE out in ${option("prompt")}.`);
  }
  const session = new Session(file, pool);
  const positions = model.fileInsights.trainContextSize;
  const endTokens = [...tokenizer.pieces.keys()].filter((id) => model.isEogToken(id as Token));
  const decoder = { name, tokenizer, template, positions, startToken: startTokenOf(file), endTokens };
  const { longestSummary, ...conventions } = chatConventions(decoder, options);
  const operationsPerRow = 2 * model.fileInsights.totalParameters;
  let rate: number | undefined;

  const refuse = (): never => {
    throw new UsageError(`${name} runs in llama.cpp, which gives no attention, states or gradients. Use a checkpoint.`);
  };

  return {
    ...conventions,
    name,
    revision,
    tokenizer,
    opaque: true,
    generation: plainGeneration(endTokens),
    companions: companionsWith(() => languageModelOf(file, session)),
    width: model.fileInsights.embeddingVectorSize ?? 0,
    vocabularySize,
    maxSummaryTokens: longestSummary,
    dispose: pool.dispose,

    generate(input, settings, progress) {
      const maxLength = Math.min(settings.maxLength, longestSummary, (positions ?? Infinity) - input.ids.length + 1);
      const next: NextScores = async (sequences) => {
        // A sequence begins with the input's last token.
        const queries = sequences.map(([, ...summary]) => ({ input, summary, steps: [summary.length] }));
        return (await session.read(queries, "likeliest", (logProbs) => logProbs)).flat();
      };
      return search(next, input.ids.slice(-1), { ...settings, maxLength }, progress, input.ids.slice(0, -1));
    },

    logProbs(queries, progress) {
      const asked = queries.map(tokensAskedIn);
      return session.read(queries, "likeliest", (logProbs, query, place) => logProbs[asked[query][place]], progress);
    },

    distributions: (queries, use, progress) => session.read(queries, "whole", use, progress),

    operationsOf: ({ sourceRows, repeatedRows = 0, summaryRows }) =>
      operationsPerRow * (sourceRows - repeatedRows + summaryRows),

    async peakRate() {
      const input = { ids: Array<number>(TIMED_ROWS).fill(conventions.fillerToken) };
      const began = performance.now();
      if (!rate) await session.read([{ input, summary: [], steps: [0] }], "likeliest", () => {});
      rate ??= (operationsPerRow * TIMED_ROWS * 1000) / (performance.now() - began);
      return rate;
    },

    attention: refuse,
    gateGradients: refuse,
    states: refuse,
    embeddings: refuse,
    startingWith: refuse,
  };
}

function startTokenOf({ model }: GgufFile): number {
  return model.tokens.bos ?? model.tokens.eos ?? 0;
}

function languageModelOf(file: GgufFile, session: Session): LanguageModel {
  const { name, revision, tokenizer, vocabularySize } = file;
  const input = { ids: [startTokenOf(file)] };
  return {
    name,
    revision,
    tokenizer,
    vocabularySize,
    continuations: ({ tokens: summary, lengths: steps }, use, progress) =>
      session.read([{ input, summary, steps }], "whole", (logProbs, _, prefix) => use(logProbs, prefix), progress),
  };
}
