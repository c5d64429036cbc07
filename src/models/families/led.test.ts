import { expect, test, vi } from "vitest";
import { family } from "../../../test/support/families.ts";
import { alteredCopy, DOCUMENTS, loadTiny } from "../../../test/support/tiny.ts";
import { loadCheckpoint } from "../../checkpoint/checkpoint.ts";
import { explain, summarize } from "../../index.ts";
import { inOrder } from "../../tensor/graph.ts";
import { input } from "../../tensor/ops.ts";
import { productOf } from "../../tensor/shape.ts";
import { led } from "./led.ts";

const [{ source, summary }] = DOCUMENTS;
const lm = family("led");

test("its largest value and its operations grow in step with the source", async () => {
  const [network, model] = [led(await loadCheckpoint(lm, {}, { config() {}, outline() {} })), await loadTiny(lm)];
  function largest(length) {
    const states = network.encode(input([1, length, network.sizes.width]), input([1, 1, 1, length]));
    return Math.max(...inOrder([states]).map(({ shape }) => productOf(shape)));
  }
  const operations = (length) =>
    model.operationsOf({ sourceLength: length, sourceRows: length, summaryRows: 0, scoredRows: 0 });
  for (const measure of [largest, operations]) expect(measure(16_384) / measure(2048)).toBeCloseTo(8, 1);
});

test("the memory for a source and for its gradient is reckoned by the window", async () => {
  // These 384 tokens take 1 MB to read, and 2 MB for a gradient. With attention to the whole source it would be 5 and 10.
  const record = { source: source.repeat(7), summary };
  const options = { lm, layer: "embeddings", allDecisions: true, probe: false, onWarning() {} };
  async function explainWithin(limit) {
    vi.stubEnv("SUMSCOPE_MEMORY_GB", limit);
    return explain(await loadTiny(lm, { memory: 5e5 }), record, options);
  }
  expect((await explainWithin("0.504")).sourceTokens).toHaveLength(384);
  await expect(explainWithin("0.5016")).rejects.toThrow(/^Gradients over 384 input tokens/);
  await expect(explainWithin("0.5005")).rejects.toThrow(/^Reading 384 input tokens .* Lower `maxSourceTokens`/);
});

test("its decoder has a limit of its own", async () => {
  const model = await loadTiny(lm);
  expect(
    (await summarize(model, { source }, { numBeams: 1, minLength: 99, maxLength: 99 })).summaryTokens,
  ).toHaveLength(71);
  await expect(explain(model, { source, summary: source.repeat(2) }, { lm })).rejects.toThrow("can score 71");
});

test.each([[7], [[8, 24]], [[8, 24, 5]]])("the window %j is refused", async (attention_window) => {
  await expect(loadTiny(alteredCopy(lm, { "config.json": { attention_window } }))).rejects.toThrow("attention_window");
});
