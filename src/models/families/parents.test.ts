import { expect, test } from "vitest";
import { lineageOf } from "./parents.ts";

test.each([
  ["google/gemma-3-270m-it", { model_type: "gemma3_text" }, "google/gemma-3-270m"],
  ["google/gemma-3-4b-it", { model_type: "gemma3" }, "google/gemma-3-4b-pt"],
  ["tuned", { model_type: "mt5", d_model: 768, vocab_size: 250_112 }, "google/mt5-base"],
  ["pruned", { model_type: "mt5", d_model: 768, vocab_size: 30_000 }, undefined],
  ["tuned", { model_type: "mbart", vocab_size: 250_027 }, "facebook/mbart-large-cc25"],
  ["tuned", { model_type: "mbart", vocab_size: 250_054 }, "facebook/mbart-large-50"],
  ["tuned", { model_type: "led", d_model: 768 }, "facebook/bart-base"],
  ["tuned", { model_type: "phi3" }, undefined],
])("without a card, the parent of %s with %j is %s", async (name, config, parent) => {
  expect((await lineageOf({ name, config, baseModel: async () => undefined })).parent).toBe(parent);
});
