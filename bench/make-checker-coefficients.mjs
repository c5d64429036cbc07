// Rewrites the checkers' files in assets/risk, or those that are named.
// Usage: npm run build && node bench/make-checker-coefficients.mjs FOLDER [NAME...]
import { saveStored } from "../dist/runs/write-whole.js";
import { CHECKERS, FITTED, fitterFor } from "./checker-fit.mjs";
import { readSets } from "./claims.mjs";
import { inProject } from "./support.mjs";

const CREDIT =
  "Labelled by the annotators of RAGTruth (Niu et al. 2024; MIT), BUMP (Ma et al. 2023; MIT) " +
  "and DeFacto (Liu et al. 2023; MIT), and by a model (bench/data/workplace-dev.jsonl)";

const [data, ...chosen] = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : Object.keys(CHECKERS)) {
  const { sets, model } = await readSets(data, FITTED, CHECKERS[name]);
  const fitted = fitterFor(Object.values(sets), model)(CHECKERS[name]);
  saveStored(
    { ...fitted, trainedOn: { ...fitted.trainedOn, credit: CREDIT } },
    inProject("assets", "risk", `${name}.json`),
  );
}
