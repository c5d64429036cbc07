// Rewrites assets/risk, as `sumscope ground fit` would, but from the cached findings.
// Usage: npm run build && node bench/make-risk-coefficients.mjs FOLDER
import { basename } from "node:path";
import { coefficientsFrom } from "../dist/commands/ground-fit/fit.js";
import { saveStored } from "../dist/runs/write-whole.js";
import { formatEstimate } from "../dist/terminal/format.js";
import { BART, hallucinations, identityOf, T5 } from "./findings.mjs";
import { chosenModels, inProject } from "./support.mjs";

const CREDIT = "XSum summaries, labelled by crowd workers (Maynez et al. 2020; CC BY 4.0)";

for (const name of chosenModels([T5, BART])) {
  const { summaries } = await hallucinations(process.argv[2], name);
  const fitted = coefficientsFrom(summaries, await identityOf(name));
  const coefficients = { ...fitted, trainedOn: { ...fitted.trainedOn, credit: CREDIT } };
  saveStored(coefficients, inProject("assets", "risk", `${basename(name)}.json`));
  console.log(name, formatEstimate(fitted.heldOut.risk, 3));
}
