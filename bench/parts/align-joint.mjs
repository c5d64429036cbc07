import { measured } from "../../dist/align/measures.js";
import { loadSummarizer } from "../../dist/index.js";
import { countsOf, difference, NULL_HEADER, nullRow } from "../align-counts.mjs";
import { METHOD_HEADER, methodRows, readHumanLinks, readSet, trained } from "../align-models.mjs";
import { printTable, THREADS } from "../support.mjs";

export const about = "UAM's head on t5-small: untrained, on the frozen model, and trained with its decoder";
export const needsData = true;

const JOINT = { joint: "t5-small-joint", "joint, headlines": "t5-small-joint-headlines" };
const HEADS = { untrained: "t5-small-unfitted-head", frozen: "t5-small-frozen", ...JOINT };
const MEASURES = ["byPosition", "differentWords"];

export async function run({ data }) {
  const sets = {
    compression: (await readSet(data, "compression", "test")).filter((_, row) => row % 4 === 0),
    "human links": await readHumanLinks(data, "odd"),
  };
  for (const [set, records] of Object.entries(sets)) {
    const counts = {};
    for (const [head, recipe] of Object.entries(HEADS)) {
      const model = await loadSummarizer(await trained(data, recipe), { threads: THREADS });
      counts[head] = (await countsOf(model, records, ["uam"])).uam;
      await model.dispose();
    }
    console.log(`\n${set}, ${records.length} pairs. Intervals are 95%, from resampling pairs.\n`);
    const methods = Object.fromEntries(Object.entries(counts).map(([head, each]) => [head, measured(each)]));
    printTable([METHOD_HEADER, ...methodRows({ methods })]);
    const gain = (head) => MEASURES.map((name) => difference([counts[head], name], [counts.untrained]));
    printTable([
      ["less untrained", ...MEASURES],
      ...["frozen", ...Object.keys(JOINT)].map((head) => [head, ...gain(head)]),
    ]);
    printTable([NULL_HEADER, ...Object.keys(JOINT).map((head) => nullRow(head, counts[head]))]);
  }
}
