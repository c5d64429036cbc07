// A `Summarizer` over any Transformer. All that differs between the two kinds is in their runner and conventions.
import { option, SumscopeError, UsageError } from "../../errors.ts";
import { type Observer, warn } from "../../observer.ts";
import { integers } from "../../tensor/array.ts";
import { input as placeholder } from "../../tensor/ops.ts";
import type { Layer, Query } from "../capabilities.ts";
import type { Languages } from "../families/network.ts";
import type { InputOptions } from "../frame.ts";
import { gateGradients } from "../gradients/gate-gradients.ts";
import { modelOf } from "../pool.ts";
import type { Companions, Summarizer } from "../summarizer.ts";
import { conventionsOf } from "./conventions.ts";
import { bytesOf, operationsOf } from "./cost.ts";
import { checkpointDefaults } from "./generation-settings.ts";
import { announceLanguages } from "./languages.ts";
import type { Runner } from "./runner.ts";

export async function transformerSummarizer(
  runner: Runner,
  companions: Companions,
  settings: InputOptions & Languages & Observer,
): Promise<Summarizer> {
  const { checkpoint, network, pool } = runner;
  const [{ name }, { sizes }] = [checkpoint, network];
  const defaults = checkpointDefaults(checkpoint, network, settings.prompt);
  const { generation, ignored } = defaults;
  if (ignored.length > 0) warn(settings, `${name} sets ${ignored.join(", ")}, which generation here does not follow.`);
  const conventions = await conventionsOf(checkpoint, network, defaults, settings);
  const { start: ownStart, longestSummary } = conventions;
  const languages = announceLanguages(name, network, settings);

  const lookedUp = placeholder([1, "tokens"], "int32");
  const lookUp = pool.engine.program({ inputs: { lookedUp }, outputs: { rows: network.embed(lookedUp) } });

  function checkIds(ids: readonly number[]): void {
    const stray = ids.find((id) => id >= sizes.vocabulary);
    if (stray === undefined) return;
    throw new SumscopeError(`${name} has no weights for its tokenizer's token ${stray}. Do the two belong together?`);
  }

  function expectGradients(layer: Layer): void {
    if (!conventions.layers.includes(layer)) {
      throw new UsageError(
        `${name} has no ${layer}, so gradients cannot be taken there. Use ${option("layer", "embeddings")}.`,
      );
    }
    pool.budget.reserveGradients(name, bytesOf(network, layer));
  }

  function startingWith(start: readonly number[]): Summarizer {
    function afterStart({ input, summary, steps, tokens }: Query): Query {
      checkIds([...input.ids, ...summary]);
      return { input, tokens, summary: [...start, ...summary], steps: steps.map((step) => start.length + step) };
    }
    return {
      ...conventions,
      ...modelOf(checkpoint, pool),
      languages,
      generation,
      companions,
      parts: { checkpoint, network, engine: pool.engine, start },
      startingWith,
      expectGradients,
      width: sizes.width,
      vocabularySize: sizes.vocabulary,
      maxSummaryTokens: longestSummary - ownStart.length,
      operationsOf: (work) => operationsOf(network, work),
      peakRate: pool.peakRate,
      dispose: pool.dispose,

      async generate(input, chosen, progress) {
        checkIds(input.ids);
        const maxLength = Math.min(chosen.maxLength, longestSummary);
        return runner.generate(input, ownStart, { ...chosen, maxLength }, progress);
      },

      logProbs: (queries, progress) => runner.logProbs(queries.map(afterStart), progress),
      distributions: (queries, use, progress) => runner.distributions(queries.map(afterStart), use, progress),
      attention: async (query) => runner.attention(afterStart(query)),
      states: async (queries) => runner.states(queries.map(afterStart)),

      async embeddings(ids) {
        checkIds(ids);
        const { rows } = await lookUp.run({ lookedUp: integers(ids, [1, ids.length]) });
        return { data: rows.data, shape: [ids.length, sizes.width] };
      },

      async gateGradients(request, progress) {
        expectGradients(request.layer);
        return gateGradients(runner, request, network.kind === "decoder-only" ? request.ids : start, progress);
      },
    };
  }
  return startingWith(ownStart);
}
