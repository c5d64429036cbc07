import { readFileSync } from "node:fs";

let exceptions: Map<string, string> | undefined;
let stopWords: Set<string> | undefined;

/** The base form of an irregular word such as "children", as in ROUGE-1.5.5's WordNet table. */
export function baseForm(word: string): string | undefined {
  exceptions ??= new Map(readList("exceptions.txt").map((line) => line.split(" ") as [string, string]));
  return exceptions.get(word);
}

export function isStopWord(word: string): boolean {
  stopWords ??= new Set(readList("stop-words.txt"));
  return stopWords.has(word);
}

function readList(name: string): string[] {
  return readFileSync(new URL(`../../assets/rouge/${name}`, import.meta.url), "utf8")
    .trimEnd()
    .split("\n");
}
