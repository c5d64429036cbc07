// Rewrites the ready predictors that need no reference, as `sumscope fit` would, but from the cached findings.
// Usage: npm run build && node bench/make-reference-free-predictors.mjs FOLDER

import { fitMeasured } from "../dist/commands/fit/fit.js";
import { saveStored } from "../dist/runs/write-whole.js";
import { formatEstimate } from "../dist/terminal/format.js";
import { BART, identityOf, T5 } from "./findings.mjs";
import { SETS } from "./judgments.mjs";
import { ASPECTS, GROUPS, measured, riskWeights } from "./reference-free.mjs";
import { chosenModels, inProject } from "./support.mjs";

const PREFIXES = { [T5]: "t5", [BART]: "bart" };

for (const name of chosenModels([T5, BART])) {
  const rows = await measured(process.argv[2], name, "summeval");
  const measurements = {
    of: (record) => rows.get(record),
    model: await identityOf(name),
    risk: await riskWeights(name),
  };
  for (const aspect of ASPECTS) {
    const options = {
      targets: [aspect],
      features: Object.values(GROUPS[name]).flat(),
      profile: "rouge155",
      sentences: "auto",
    };
    const { predictor } = fitMeasured([...rows.keys()], { ...options, onWarning() {} }, measurements);
    const ready = { ...predictor, trainedOn: { ...predictor.trainedOn, credit: SETS.summeval } };
    saveStored(ready, inProject("assets", "predictors", `${PREFIXES[name]}-${aspect}.json`));
    console.log(name, aspect, formatEstimate(predictor.heldOut.summary.predictor, 3));
  }
}
