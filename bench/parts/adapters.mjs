import { loadSummarizer, readRecords } from "../../dist/index.js";
import { compare, gapsOf, TOLERANCE } from "../agreement.mjs";
import { runPeer } from "../python.mjs";
import { chosenModels, inProject, printTable, THREADS } from "../support.mjs";

export const about = "LoRA adapters that PEFT trains, beside its own merge of them";

const BASES = ["google-t5/t5-small", "HuggingFaceTB/SmolLM2-135M-Instruct"];

export async function run() {
  const references = new Map((await examples("two-systems.jsonl")).map(({ source, reference }) => [source, reference]));
  const pairs = [...references].map(([source, summary]) => ({ source, summary }));
  const articles = await examples("articles.jsonl");
  const rows = [["Base", "Steps", "Same ids and summary", "Tokens", "Log-probabilities differ by", "The base's by"]];
  for (const base of chosenModels(BASES)) {
    const out = inProject("bench", ".cache", "adapters", base);
    const losses = runPeer("transformers", "train_adapter.py", { base, pairs, threads: THREADS, out });
    const sources = articles.map(({ source }) => source);
    const request = { model: out, sources, maxTokens: 512, top: 20, threads: THREADS };
    const expected = runPeer("transformers", "agreement.py", request);

    const [adapted, plain] = await Promise.all([out, base].map((name) => loadSummarizer(name, { threads: THREADS })));
    const [gaps, baseGaps] = [[], []];
    let same = 0;
    for (const [i, { id, source }] of articles.entries()) {
      const { sameIds, sameSummary, gaps: own } = await compare(adapted, source, expected[i], id);
      same += Number(sameIds && sameSummary);
      gaps.push(...own);
      baseGaps.push(...(await gapsOf(plain, plain.frame(source), expected[i])));
    }
    for (const model of [adapted, plain]) await model.dispose();
    const [gap, baseGap] = [gaps, baseGaps].map((each) => Math.max(...each));
    const tokens = expected.flatMap(({ summary }) => summary).length;
    rows.push([base, losses.length, `${same} of ${articles.length}`, tokens, gap.toExponential(1), baseGap.toFixed(1)]);
    if (same < articles.length || !(gap <= TOLERANCE)) process.exitCode = 1;
  }
  printTable(rows);
}

async function examples(file) {
  const records = [];
  for await (const { record } of readRecords(inProject("examples", file))) records.push(record);
  return records;
}
