// What the workbench says of each command: at first only what its options tell, and all of it once the models are found.
import { checkerPrecision } from "../../entailment/checker.ts";
import { generationOptionsIn } from "../../models/runtime/generation-settings.ts";
import type { Descriptions } from "../../report/workbench-api.ts";
import { describeRun, identityOf, type RunDescription } from "../../runs/manifest.ts";
import { checkExplainOptions } from "../explain/options.ts";
import { namesIn, type WorkbenchOptions } from "./models.ts";

export function describeByName(options: WorkbenchOptions): Descriptions {
  const names = namesIn(options);
  const { precision, prompt, maxSourceTokens, sourceLanguage, summaryLanguage } = options;
  const summarizer = identityOf({ name: names.summarizer, revision: "", precision });
  const checker = identityOf({ name: names.checker, revision: "", precision: checkerPrecision(options) });
  const input = { prompt, maxSourceTokens, sourceLanguage, summaryLanguage };
  const settings = { ...checkExplainOptions(options), ...input, ...generationOptionsIn(options) };
  return {
    explain: describeRun("explain", { summarizer }, settings),
    ground: describeRun("ground", names.groundsByChecker ? { checker } : { summarizer }, {}),
    cover: describeRun("cover", { checker }, {}),
  };
}

/** The commands share their summarizer, so what is learnt of it for one holds for the other. */
export function withLookedUp(known: Descriptions, description: RunDescription): Descriptions {
  const summarizer = description.models?.summarizer;
  const awaited = summarizer && known.ground.models?.summarizer?.revision === "";
  return {
    ...known,
    ...(awaited && { ground: describeRun("ground", { summarizer }, {}) }),
    [description.command]: description,
  };
}
