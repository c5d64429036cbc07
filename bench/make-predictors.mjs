// Rewrites the ready predictors that use references.
// For each human score and level, the best predictor is kept if it beat ROUGE-2 held out.
// Usage: npm run bench -- predictors --data FOLDER && node bench/make-predictors.mjs
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { saveStored } from "../dist/runs/write-whole.js";
import { formatEstimate, formatTable } from "../dist/terminal/format.js";
import { FITTED, SETS } from "./judgments.mjs";

const FOLDER = fileURLToPath(new URL("../assets/predictors", import.meta.url));
const SUFFIXES = { summary: "", system: "-systems" };

const fitted = JSON.parse(readFileSync(FITTED, "utf8"));

const rows = [["name", "method", "gain over ROUGE-2"]];
for (const { set, target, predictors } of fitted) {
  for (const [level, suffix] of Object.entries(SUFFIXES)) {
    const gainOf = ({ heldOut }) => heldOut[level].gain;
    const [best] = predictors.toSorted((a, b) => gainOf(b).value - gainOf(a).value);
    const name = `${set}-${target}${suffix}`;
    // A name that has shipped stays, since programs may use it.
    if (!(gainOf(best).value > 0 || existsSync(join(FOLDER, `${name}.json`)))) continue;
    saveStored({ ...best, trainedOn: { ...best.trainedOn, credit: SETS[set] } }, join(FOLDER, `${name}.json`));
    rows.push([name, best.method, formatEstimate(gainOf(best), 2)]);
  }
}
console.log(formatTable(rows, 2));
