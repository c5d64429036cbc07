import type { LoadOptions } from "../../models/load.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { DEFAULT_SUMMARIZER } from "./default-model.ts";

/** For work that needs a summarizer only where a record has no summary. It is loaded once, at the first call. */
export function summarizerAtNeed(options: LoadOptions & { model?: string }): {
  load(): Promise<Summarizer>;
  dispose(): Promise<void>;
} {
  let loading: Promise<Summarizer> | undefined;
  return {
    async load() {
      const { loadSummarizer } = await import("../../models/load.ts");
      loading ??= loadSummarizer(options.model ?? DEFAULT_SUMMARIZER, options);
      return loading;
    },
    dispose: async () => (await loading?.catch(() => undefined))?.dispose(),
  };
}
