import type { AnyAlignment } from "../../align/alignment.ts";
import { type Encoder, loadEncoder } from "../../align/contextual/encoder.ts";
import { type InputRecord, sourceOf } from "../../records/record.ts";
import { type BatchTask, type Load, labelled, recipeOf, underRules } from "../run/task.ts";
import { alignerOf } from "./align.ts";
import { type AlignOptions, alignRecord } from "./aligner.ts";
import type { ContextualOptions } from "./by-encoder.ts";

export type AlignTaskOptions = (AlignOptions | ContextualOptions) & {
  /** A name is loaded and freed by the task. Without an encoder, the links come from the summarizer. */
  encoder?: string | Encoder;
};

export function createTask(load: Load, options: AlignTaskOptions): BatchTask<InputRecord & AnyAlignment> {
  return {
    check: sourceOf,
    recipe: recipeOf("align run", options),
    async start(terms) {
      const encoder =
        typeof options.encoder === "string" ? await loadEncoder(options.encoder, options) : options.encoder;
      const aligner = await alignerOf(encoder ?? underRules(await load(), terms), options);
      return {
        description: aligner.description,
        async work(record, label) {
          const result = await alignRecord(aligner, record, labelled(options, label));
          return terms?.rules === 1 ? withUnreadOmitted(result) : result;
        },
        async dispose() {
          await aligner.dispose?.();
          if (encoder !== options.encoder) await encoder?.dispose();
        },
      };
    },
  };
}

/** A run that the first release began lists unread words in `omitted` throughout. */
function withUnreadOmitted({ unreadWords = 0, ...result }: InputRecord & AnyAlignment): InputRecord & AnyAlignment {
  const unread = [...result.sourceWords.keys()].slice(result.sourceWords.length - unreadWords);
  return { ...result, omitted: [...result.omitted, ...unread] };
}
