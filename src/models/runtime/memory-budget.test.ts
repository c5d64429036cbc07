import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { family } from "../../../test/support/families.ts";
import { alteredCopy, DOCUMENTS, loadTiny } from "../../../test/support/tiny.ts";
import { explain } from "../../index.ts";

/** Llama 3.1 70B, which has 70.55 billion weights, 1.05 of them in its table of embeddings. */
const LARGE = {
  hidden_size: 8192,
  intermediate_size: 28672,
  num_hidden_layers: 80,
  num_attention_heads: 64,
  num_key_value_heads: 8,
  head_dim: 128,
  vocab_size: 128256,
};

function withoutWeights() {
  const folder = alteredCopy(family("llama3"), { "config.json": LARGE });
  rmSync(join(folder, "model.safetensors"));
  return folder;
}

test("a model that cannot fit is refused before its weights are looked for, with the amount", async () => {
  vi.stubEnv("SUMSCOPE_MEMORY_GB", "64");
  await expect(loadTiny(withoutWeights())).rejects.toThrow(
    /needs about 278\.5 GB of memory, and the limit here is 64\.0 GB/,
  );
  const model = await loadTiny(family("llama3"));
  await expect(explain(model, DOCUMENTS[0], { lm: withoutWeights() })).rejects.toThrow(
    /already loaded, needs about 278\.5 GB/,
  );

  vi.stubEnv("SUMSCOPE_MEMORY_GB", "300");
  await expect(loadTiny(withoutWeights())).rejects.toThrow("has no weights");

  // Two such models would not fit, but one that failed to load takes no room.
  const roomy = await loadTiny(family("llama3"));
  for (const lm of [withoutWeights(), withoutWeights()]) {
    await expect(explain(roomy, DOCUMENTS[0], { lm })).rejects.toThrow("has no weights");
  }
});

test("gradients that cannot fit are refused, and other methods still run", async () => {
  // The tiny model's matrices take 55 kB, and all else is reckoned at half a gigabyte.
  vi.stubEnv("SUMSCOPE_MEMORY_GB", "0.5001");
  const [model, lm] = [await loadTiny(family("llama3")), family("llama3")];
  await expect(explain(model, DOCUMENTS[0], { lm })).rejects.toThrow(
    /^Gradients of .* need about .* `methods: \["attention"\]`/,
  );
  expect((await explain(model, DOCUMENTS[0], { lm, methods: ["attention"] })).decisions).toHaveLength(9);
});

test("so is the gradient over a source that is too long for it", async () => {
  vi.stubEnv("SUMSCOPE_MEMORY_GB", "0.503");
  const [model, lm] = [await loadTiny(family("llama3"), { memory: 1e6 }), family("llama3")];
  const [{ source, summary }] = DOCUMENTS;
  const options = { lm, allDecisions: true, probe: false };
  expect((await explain(model, { source, summary }, options)).decisions[0].attribution).toHaveProperty(
    "input-gradient",
  );
  await expect(explain(model, { source: source.repeat(6), summary }, options)).rejects.toThrow(
    /^Gradients over \d+ input tokens/,
  );
});

test("a limit that is no number is refused", async () => {
  vi.stubEnv("SUMSCOPE_MEMORY_GB", "lots");
  await expect(loadTiny(family("llama3"))).rejects.toThrow("SUMSCOPE_MEMORY_GB must be a number");
});
