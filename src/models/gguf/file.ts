// Opens a GGUF file: checks that it is whole and fits in memory, and reads its tokenizer and its chat template.
import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import type { GgufFileInfo, LlamaModel, Token } from "node-llama-cpp";
import { type ChatTemplate, chatTemplateOf } from "../../checkpoint/chat-template.ts";
import { Tokenizer } from "../../checkpoint/tokenizer.ts";
import { damaged, readBytes } from "../../checkpoint/weight-file.ts";
import { messageOf, SumscopeError } from "../../errors.ts";
import type { Observer } from "../../observer.ts";
import { sum } from "../../stats/describe.ts";
import type { ModelPool } from "../pool.ts";
import { type LlamaCpp, openLlamaCpp } from "./llama.ts";
import { locateGguf } from "./locate.ts";

export interface GgufFile {
  name: string;
  revision: string;
  llamaCpp: LlamaCpp;
  model: LlamaModel;
  tokenizer: Tokenizer;
  vocabularySize: number;
  template: ChatTemplate | undefined;
}

export async function openGguf(pool: ModelPool, name: string, observer: Observer): Promise<GgufFile> {
  const path = await locateGguf(name, observer);
  if (readBytes(path, 0, 4).toString() !== "GGUF") {
    throw new SumscopeError(`${path} is not a GGUF file. A download may have saved a web page or a Git LFS pointer.`);
  }
  const { device } = pool.engine;
  const llamaCpp = await openLlamaCpp(device);
  const { library, llama, blame } = llamaCpp;
  const info = await library
    .readGgufFileInfo(path, { sourceType: "filesystem", logWarnings: false })
    .catch((error: unknown) => Promise.reject(damaged(path, messageOf(error))));
  const { general, tokenizer: described } = info.metadata;
  if (!general) throw damaged(path, "it names no architecture");
  const { modelSize, hasEncoder } = await library.GgufInsights.from(info, llama);
  const parts = info.sourceData.filter((part) => part.type === "path");
  const missing = modelSize + sum(parts.map((part) => part.length - statSync(part.path).size));
  if (missing > 0) throw damaged(path, `it lacks at least ${missing.toLocaleString("en")} bytes`);
  if (hasEncoder || !["gpt2", "llama", "gemma4"].includes(described?.ggml?.model)) {
    throw new SumscopeError(`${name} is no decoder-only language model (its architecture is ${general.architecture}).`);
  }

  if (device === "cpu") pool.budget.reserveFile(name, modelSize);
  const model = await llama
    .loadModel({
      modelPath: path,
      vocabOnly: pool.outlineOnly,
      // On the CPU llama.cpp repacks quantized weights, and a mapped file would stay in memory beside them.
      ...(device === "cpu" && { gpuLayers: 0, useMmap: false }),
    })
    .catch((error: unknown) => {
      pool.budget.release(name);
      return blame(`llama.cpp cannot load ${name}`)(error);
    });
  pool.onDispose(() => model.dispose());
  const revision = `gguf-${fingerprintOf(info, parts).slice(0, 16)}`;
  const tokenizer = tokenizerOf(model);
  const template = await templateOf(name, model, tokenizer);
  return { name, revision, llamaCpp, model, tokenizer, vocabularySize: described.ggml.tokens.length, template };
}

/** Of the header, which holds the tokenizer and the template, and of each tensor's first bytes. */
function fingerprintOf({ fullTensorInfo = [] }: GgufFileInfo, parts: { path: string; length: number }[]): string {
  const hash = createHash("sha256").update(readBytes(parts[0].path, 0, parts[0].length));
  for (const { filePart, fileOffset } of fullTensorInfo) {
    hash.update(readBytes(parts[filePart - 1].path, Number(fileOffset), 4096));
  }
  return hash.digest("hex");
}

/** llama.cpp splits the text, as it does when the model is served. The pieces then give the offsets. */
function tokenizerOf(model: LlamaModel): Tokenizer {
  const { tokens: pieces, model: kind } = model.fileInfo.metadata.tokenizer.ggml;
  const { bos, shouldPrependBosToken } = model.tokens;
  return new Tokenizer({
    model: {
      type: "BPE",
      // Rows that only pad the output layer have no piece in a checkpoint, with which the vocabulary may be matched.
      vocab: Object.fromEntries(pieces.flatMap((piece, id) => (piece === `[PAD${id}]` ? [] : [[piece, id]]))),
      merges: [],
      byte_fallback: kind !== "gpt2",
    },
    added_tokens: pieces.flatMap((content, id) => {
      const { control, unknown, userDefined, lstrip, rstrip } = model.getTokenAttributes(id as Token);
      return control || unknown || userDefined ? { id, content, special: control || unknown, lstrip, rstrip } : [];
    }),
    opening: shouldPrependBosToken && bos !== null ? [bos] : [],
    split: (text) => model.tokenize(text),
  });
}

async function templateOf(name: string, model: LlamaModel, tokenizer: Tokenizer): Promise<ChatTemplate | undefined> {
  const text = model.fileInfo.metadata.tokenizer.chat_template;
  if (!text) return undefined;
  const [bos_token, eos_token] = [model.tokens.bos, model.tokens.eos].map((id) => tokenizer.pieces[id ?? -1] ?? "");
  const template = await chatTemplateOf(name, text, { bos_token, eos_token });
  // llama.cpp puts the opening token first, whether or not the template does.
  const opening = tokenizer.opening.length > 0 && !template("").startsWith(bos_token) ? bos_token : "";
  return (message) => opening + template(message);
}
