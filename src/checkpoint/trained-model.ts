// The config.json of the models that `align train` writes. Old versions must keep opening.
import { existsSync } from "node:fs";
import { z } from "zod";
import { SumscopeError } from "../errors.ts";
import { checked, readJson } from "./json.ts";
import { openRepository } from "./repository.ts";

export const MODEL_FORMAT = 1;
/** Of a head that was trained with its decoder. A reader of version 1 would leave out the decoder's part. */
export const JOINT_FORMAT = 2;
export const LSTM_TYPE = "sumscope-lstm";
export const HEAD_TYPE = "sumscope-uam-head";

const size = z.int().positive();

const Sizes = z
  .object({
    vocabulary: size,
    embeddingWidth: size,
    width: size,
    layers: size.max(64),
    /** One matrix serves as the embeddings of both sides and as both heads. */
    tied: z.boolean(),
  })
  .refine(({ tied, width, embeddingWidth }) => !tied || width === embeddingWidth, "tied widths must be equal");

const Lstm = z.object({
  model_type: z.literal(LSTM_TYPE),
  formatVersion: size,
  sizes: Sizes,
  /** False for the baseline, which has neither the second head nor null steps. */
  uam: z.boolean(),
  maxSourceTokens: size,
});

const Head = z
  .object({
    model_type: z.literal(HEAD_TYPE),
    formatVersion: size,
    /** A Hub id, or a folder's path from the head's own folder, starting with a dot. */
    base: z.object({
      name: z.string().min(1),
      revision: z.string(),
      prompt: z.string(),
      sourceLanguage: z.string().optional(),
      summaryLanguage: z.string().optional(),
    }),
    /** How much of the decoder was trained with the head. */
    joint: z.object({ topLayers: size, rank: size }).optional(),
  })
  .refine(
    ({ formatVersion, joint }) => (formatVersion === JOINT_FORMAT) === (joint !== undefined),
    `version ${JOINT_FORMAT}, and no other, has "joint"`,
  );

export type LstmSizes = z.infer<typeof Sizes>;
export type LstmConfig = z.infer<typeof Lstm>;
export type HeadConfig = z.infer<typeof Head>;

export function lstmConfigOf(config: Record<string, unknown>, name: string): LstmConfig {
  return versioned(Lstm, MODEL_FORMAT, config, name);
}

/** The config of a head on another summarizer, if `name` is the folder of one. */
export async function findHeadConfig(name: string): Promise<HeadConfig | undefined> {
  const config = existsSync(name) && (await readJson(await openRepository(name, {}), "config.json", z.looseObject({})));
  return config && config.model_type === HEAD_TYPE ? versioned(Head, JOINT_FORMAT, config, name) : undefined;
}

function versioned<T>(schema: z.ZodType<T>, newest: number, config: Record<string, unknown>, name: string): T {
  if (Number(config.formatVersion) > newest) {
    throw new SumscopeError(
      `${name} has format version ${config.formatVersion}, which is newer than this Sumscope. Update it.`,
    );
  }
  return checked(schema, config, `config.json of ${name}`);
}
