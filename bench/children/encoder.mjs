// Classifies groups of pairs, with the last layer's states, and times each group.
import { loadEncoder } from "../../dist/models/load-encoder.js";
import { answer, timed } from "../support.mjs";

await answer(async ({ model, groups, threads, precision }) => {
  const encoder = await loadEncoder(model, { threads, precision });
  async function classify(pairs) {
    const inputs = pairs.map((pair) => encoder.tokenize(...pair));
    const outputs = await encoder.run(inputs, { layers: [encoder.layers], logits: true });
    return { tokens: inputs.map(({ ids }) => ids.length), logits: outputs.map(({ logits }) => logits) };
  }
  await classify(groups[0].slice(0, 1));
  const results = [];
  for (const pairs of groups) {
    const { result, processor: seconds } = await timed(() => classify(pairs));
    results.push({ ...result, seconds });
  }
  return { groups: results };
});
