import type { Alignment } from "../../align/alignment.ts";
import { type Encoder, loadEncoder } from "../../align/contextual/encoder.ts";
import { type InputRecord, sourceOf } from "../../records/record.ts";
import { type BatchTask, type Load, labelled, recipeOf } from "../run/task.ts";
import { alignerOf } from "./align.ts";
import { type AlignOptions, alignRecord } from "./aligner.ts";
import type { ContextualOptions } from "./by-encoder.ts";

export type AlignTaskOptions = (AlignOptions | ContextualOptions) & {
  /** A name is loaded and freed by the task. Without an encoder, the links come from the summarizer. */
  encoder?: string | Encoder;
};

export function createTask(load: Load, options: AlignTaskOptions): BatchTask<InputRecord & Alignment> {
  return {
    check: sourceOf,
    recipe: recipeOf("align run", options),
    async start() {
      const encoder =
        typeof options.encoder === "string" ? await loadEncoder(options.encoder, options) : options.encoder;
      const aligner = await alignerOf(encoder ?? (await load()), options);
      return {
        description: aligner.description,
        work: (record, label) => alignRecord(aligner, record, labelled(options, label)),
        async dispose() {
          await aligner.dispose?.();
          if (encoder !== options.encoder) await encoder?.dispose();
        },
      };
    },
  };
}
