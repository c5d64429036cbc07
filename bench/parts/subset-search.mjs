import { METHODS } from "../../dist/quality/predictors/methods.js";
import { seededRandom } from "../../dist/stats/random.js";
import { toProblem } from "../../dist/stats/regression/problem.js";
import { searchSubsets } from "../../dist/stats/regression/subset-search.js";
import { formatTable } from "../../dist/terminal/format.js";
import { runPeer } from "../python.mjs";
import { median, timedNow } from "../support.mjs";

export const about = "all 16,383 subsets of 14 features on 55 simulated systems, against the same loop in NumPy";

const SYSTEMS = 55;
const FEATURES = 14;
const PASSES = 3;

export function run() {
  const random = seededRandom(0);
  const [fitting, selection] = [simulateYear(random), simulateYear(random)];
  const search = { switches: Array.from({ length: FEATURES }, (_, i) => [i]), mostFeatures: FEATURES };
  const rows = ["robust", "nnls", "cca"].map((method) => {
    const passes = Array.from({ length: PASSES }, () =>
      timedNow(() => searchSubsets(METHODS[method].regression, toProblem(fitting), toProblem(selection), search)),
    );
    const seconds = median(passes.map((pass) => pass.seconds));
    const numpy = runPeer("quality", "search_speed.py", { method, fitting, selection });
    const agrees = String(passes[0].result.subset) === String(numpy.subset);
    const times = [seconds, passes[0].seconds, numpy.seconds].map((time) => time.toFixed(3));
    return [method, ...times, (numpy.seconds / seconds).toFixed(1), agrees ? "yes" : "NO"];
  });
  console.log(formatTable([["", "sumscope s", "first pass", "NumPy s", "times as fast", "same subset"], ...rows]));
}

/** Half the features follow a system's content and half its style, as do three human scores, each with noise. */
function simulateYear(random) {
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return Array.from({ length: SYSTEMS }, () => {
    const [content, style] = [normal(), normal()];
    return {
      features: Array.from({ length: FEATURES }, (_, i) => (i < 7 ? content + 0.2 * normal() : style + normal())),
      targets: [content + 0.5 * style, content, style].map((score) => 3 + score + 0.4 * normal()),
    };
  });
}
