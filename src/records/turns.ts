// A transcript that is given as a list of turns, such as `{ speaker, content }`.
import { plainName } from "./column-names.ts";

const SPEAKER = ["speaker", "speakername", "name", "author", "role", "from"];
const WORDS = ["content", "text", "utterance", "message", "value"];

function partOf(turn: unknown, names: string[]): unknown {
  const fields = typeof turn === "object" && turn !== null ? Object.entries(turn) : [];
  return names.map((name) => fields.find(([key]) => plainName(key) === name)?.[1]).find((part) => part != null);
}

export const isTurn = (turn: unknown): boolean =>
  /^(string|number)$/.test(typeof partOf(turn, SPEAKER)) && typeof partOf(turn, WORDS) === "string";

export const isTurnList = (value: unknown): value is object[] =>
  Array.isArray(value) && value.length > 0 && value.every(isTurn);

/** A line for each turn, which opens with its speaker as in any transcript. */
export function joinTurns(turns: readonly object[]): string {
  const lineOf = (turn: object): string => {
    const speaker = partOf(turn, SPEAKER);
    const name = typeof speaker === "number" ? `Speaker ${speaker}` : speaker;
    return `${name}: ${partOf(turn, WORDS)}`.replace(/\s+/g, " ").trim();
  };
  return turns.map(lineOf).join("\n");
}
