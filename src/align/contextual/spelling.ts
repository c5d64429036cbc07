// Words that together spell one word of the other text, as "£ 4.2 m" spells "£4.2m".
import { groupBy } from "../../stats/describe.ts";
import { coreOf, folded, typeOf } from "../task.ts";
import type { Pair, ReadWord } from "./pairs.ts";

export type Cell = [summaryWord: number, sourceWord: number];

const MOST_PARTS = 8;

/** Each group joins one word to its parts, in either text. The part with the most letters or digits comes first. */
export function spelledTogether({ source, summary }: Pair): Cell[][] {
  const inSummary = runsThatSpell(source, summary).map((run) => run.map(([whole, part]): Cell => [part, whole]));
  return [...runsThatSpell(summary, source), ...inSummary];
}

function runsThatSpell(wholes: readonly ReadWord[], parts: readonly ReadWord[]): [whole: number, part: number][][] {
  const [spelt, pieces] = [wholes, parts].map((words) => words.map(({ text }) => folded(text).replaceAll("’", "'")));
  const byType = groupBy(spelt.keys(), (i) => typeOf({ text: spelt[i] }));
  const cores = pieces.map(coreOf);
  const sizeOf = (part: number): number => (cores[part] ? cores[part].end - cores[part].start : 0);

  function spelledBy(run: readonly number[], joint: string): number[] {
    const text = run.map((part) => pieces[part]).join(joint);
    // The punctuation that clings to either end may differ from the word's, but a mark that stands alone must be in it.
    const [first, last] = [run[0], run[run.length - 1]];
    const clinging = pieces[last].length - (cores[last]?.end ?? pieces[last].length);
    const needed = text.slice(cores[first]?.start, text.length - clinging);
    return (byType.get(typeOf({ text })) ?? []).filter((whole) => spelt[whole].includes(needed));
  }

  const groups: [number, number][][] = [];
  for (const first of parts.keys()) {
    const run = [first];
    for (let next = first + 1; run.length < MOST_PARTS && parts[next]?.index === parts[next - 1].index + 1; next++) {
      run.push(next);
      for (const whole of [...spelledBy(run, ""), ...spelledBy(run, "-")]) {
        groups.push(run.toSorted((a, b) => sizeOf(b) - sizeOf(a)).map((part) => [whole, part]));
      }
    }
  }
  return groups;
}
