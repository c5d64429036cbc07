// Scores one summary under a source, and says how long that source was.
import { loadSummarizer } from "../../dist/index.js";
import { answer } from "../support.mjs";

await answer(async ({ model: name, source, summary, options }) => {
  const model = await loadSummarizer(name, options);
  const ids = model.tokenizer.encode(summary).map(({ id }) => id);
  const score = (input) => model.logProbs([{ input, summary: ids, steps: [...ids.keys()] }]);
  // The first pass loads the weights.
  await score(model.frame(summary));
  const [input, before] = [model.frame(source), process.cpuUsage()];
  await score(input);
  const { user, system } = process.cpuUsage(before);
  return { tokens: input.ids.length, cpuSeconds: (user + system) / 1e6 };
});
