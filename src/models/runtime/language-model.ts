import { SumscopeError } from "../../errors.ts";
import type { LanguageModel } from "../capabilities.ts";
import type { DecoderOnly, EncoderDecoder } from "../families/network.ts";
import { modelOf } from "../pool.ts";
import type { Runner } from "./runner.ts";

/** What the runner's network can tell of a text without a source. */
export function languageModelOf(runner: Runner): LanguageModel {
  const { checkpoint, network, pool } = runner;
  const continuations = network.kind === "decoder-only" ? continuing(runner, network) : infilling(runner, network);
  return { ...modelOf(checkpoint, pool), vocabularySize: network.sizes.vocabulary, continuations };
}

/** One pass over the whole text scores every prefix. */
function continuing(runner: Runner, { startToken, sizes }: DecoderOnly): LanguageModel["continuations"] {
  return ({ tokens, lengths }, use, progress) => {
    checkLength(runner.checkpoint.name, Math.max(0, ...lengths) + 1, sizes.positions);
    const query = { input: { ids: [startToken] }, summary: tokens, steps: lengths };
    return runner.distributions([query], (logProbs, _, prefix) => use(logProbs, prefix), progress);
  };
}

/** The encoder may read the prefix as well as a mask, so each prefix has a pass of its own. */
function infilling(runner: Runner, { infill, sizes, tokens: own }: EncoderDecoder): LanguageModel["continuations"] {
  const [{ name }, { mask }] = [runner.checkpoint, own];
  // BART's CNN and XSum summarizers were saved without the row of <mask>.
  if (mask === undefined || mask >= sizes.vocabulary) {
    throw new SumscopeError(`${name} has no mask token, so it cannot be the language model. Name a pre-trained one.`);
  }
  return ({ tokens, lengths, afterMask = [], whenEmpty = [] }, use, progress) => {
    const queries = lengths.map((length) => {
      const { ids, decoderIds } = infill(length > 0 ? tokens.slice(0, length) : whenEmpty, mask, afterMask);
      checkLength(name, Math.max(ids.length, decoderIds.length - 1), sizes.summaryPositions ?? sizes.positions);
      return { input: { ids }, summary: decoderIds, steps: [decoderIds.length] };
    });
    return runner.distributions(queries, use, progress);
  };
}

function checkLength(name: string, length: number, limit = Infinity): void {
  if (length > limit) throw new SumscopeError(`The summary is too long for ${name}, which takes ${limit} tokens.`);
}
