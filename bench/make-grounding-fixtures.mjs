// Rewrites test/fixtures/quality/logistic.json from scikit-learn.
// Usage: node bench/make-grounding-fixtures.mjs
import { writeFileSync } from "node:fs";
import { runPeer } from "./python.mjs";

const fixture = runPeer("grounding", "grounding_fixtures.py", {});
writeFileSync(new URL("../test/fixtures/quality/logistic.json", import.meta.url), `${JSON.stringify(fixture)}\n`);
