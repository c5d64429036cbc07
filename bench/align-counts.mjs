// What `align eval` counts, kept for each pair, so that two methods or models can be compared on the same pairs.
import { countLinks, countNullSteps, measured } from "../dist/align/measures.js";
import { rowsFor } from "../dist/align/methods.js";
import { caseOf } from "../dist/commands/align-eval/command.js";
import { taskFor } from "../dist/commands/align-run/links.js";
import { bootstrapInterval } from "../dist/stats/bootstrap.js";
import { sum } from "../dist/stats/describe.js";
import { percent } from "./align-models.mjs";
import { cached } from "./support.mjs";

/** By method, each pair's counts. UAM's have those of its null steps too. */
export function countsOf(model, records, methods) {
  return cached(["alignment counts", model.revision, methods, records], async () => {
    const counts = Object.fromEntries(methods.map((method) => [method, []]));
    for (const record of records) {
      const { text, gold } = caseOf(record);
      const task = taskFor(model, record, text);
      const rowsOf = rowsFor(task);
      for (const method of methods) {
        const rows = await rowsOf(method);
        const ofNulls = method === "uam" && gold.given ? countNullSteps(task, rows, gold) : {};
        counts[method].push({ ...countLinks(task, rows, gold), ...ofNulls });
      }
    }
    return counts;
  });
}

/**
 * A null step's pick favours tokens that occur often. This is instead the share of all that an LSTM's null steps give
 * to the source that goes to deleted words, with a token's weight split among its occurrences.
 */
export async function nullWeightsOf(model, records) {
  const weights = [];
  for (const record of records) {
    const { text, gold } = caseOf(record);
    const { frame, summary, columns } = taskFor(model, record, text);
    const deleted = columns.filter((_, word) => !gold.possible.flat().includes(word)).flat();
    const nulls = (await model.uam.predict(frame, summary)).slice(summary.length + 1);
    const shares = frame.ids.map(
      (id, i) => sum(nulls.map((step) => step[i])) / frame.ids.filter((other) => other === id).length,
    );
    const whole = sum(shares);
    weights.push({
      onDeleted: [sum(deleted.map((i) => shares[i])), whole],
      chance: [(whole * deleted.length) / shares.length, whole],
    });
  }
  return weights;
}

/** One measure less another, each given as pairs' counts and a name, with an interval from resampling the pairs. */
export function difference([first, name], [second, otherName = name]) {
  const ratio = (ratios) => sum(ratios.map(([part]) => part)) / sum(ratios.map(([, whole]) => whole));
  const of = (pairs) => ratio(pairs.map((i) => first[i][name])) - ratio(pairs.map((i) => second[i][otherName]));
  const pairs = [...first.keys()];
  return Number.isNaN(of(pairs)) ? "n/a" : percent({ value: of(pairs), ...bootstrapInterval(pairs, of) });
}

export const NULL_HEADER = ["null steps", "on a deleted word", "by chance", "difference", "deleted words reached"];

export function nullRow(label, counts) {
  const { onDeleted, chance, deletedCovered } = measured(counts);
  const gain = difference([counts, "onDeleted"], [counts, "chance"]);
  return [label, percent(onDeleted), percent(chance), gain, percent(deletedCovered)];
}
