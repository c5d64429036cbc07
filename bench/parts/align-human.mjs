import { evaluateAlignment } from "../../dist/commands/align-eval/command.js";
import { loadSummarizer } from "../../dist/index.js";
import { BASE, METHOD_HEADER, methodRows, readHumanLinks, trained } from "../align-models.mjs";
import { printTable, THREADS } from "../support.mjs";

export const about = "every alignment method against human links, with t5-small (fits its head once)";
export const needsData = true;

export async function run({ data }) {
  const records = await readHumanLinks(data, "odd");
  async function evaluate(name, methods) {
    const model = await loadSummarizer(name, { threads: THREADS });
    const result = await evaluateAlignment(model, records, { methods });
    await model.dispose();
    return result;
  }
  const withHead = await evaluate(await trained(data, "t5-small-head"));
  const without = await evaluate(BASE, ["combined"]);
  const unfitted = await evaluate(await trained(data, "t5-small-unfitted-head"), ["uam"]);
  const { words, differentWords } = withHead;
  console.log(`${records.length} pairs, ${words} linked words, ${differentWords} of them linked to a different word.`);
  printTable([
    METHOD_HEADER,
    ...methodRows(withHead),
    ...methodRows(without, ", no head"),
    ...methodRows(unfitted, ", not fitted"),
  ]);
}
