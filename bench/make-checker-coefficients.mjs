// Rewrites the checkers' files in assets/risk.
// Usage: npm run build && node bench/make-checker-coefficients.mjs FOLDER
import { saveStored } from "../dist/runs/stored-model.js";
import { FEATURES, FITTED, fitterFor } from "./checker-fit.mjs";
import { readSet } from "./claims.mjs";
import { inProject } from "./support.mjs";

const CREDIT =
  "Labelled by the annotators of RAGTruth (Niu et al. 2024; MIT), BUMP (Ma et al. 2023; MIT) " +
  "and DeFacto (Liu et al. 2023; MIT)";

const sets = [];
for (const name of FITTED) sets.push(await readSet(process.argv[2], name));
const fit = fitterFor(sets);
const files = { "deberta-v3-base": fit(FEATURES.own), "any-checker": fit(FEATURES.any) };
for (const [name, fitted] of Object.entries(files)) {
  saveStored(
    { ...fitted, trainedOn: { ...fitted.trainedOn, credit: CREDIT } },
    inProject("assets", "risk", `${name}.json`),
  );
}
