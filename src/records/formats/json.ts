import { attempt, failAt, messageOf, SumscopeError } from "../../errors.ts";
import type { Chunks } from "../bytes.ts";
import { LIMITS, tooLong } from "../limits.ts";
import { NOT_TEXT, NOT_TEXT_MESSAGE, splitLines } from "../text.ts";
import type { Row, TextInput } from "./format.ts";
import { findTables } from "./json-tables.ts";

const LONG_INTEGER = /[:,[]\s?-?\d{16}/;
const STRING_OR_ODD_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"?|NaN|-?Infinity|-?\d[\d.eE+-]*/gs;

export async function* jsonLines(input: TextInput): Chunks<Row[]> {
  const { name, text } = input;
  const tables = findTables(input, false);
  for await (const lines of splitLines(text, name, { skipBlank: true })) {
    yield lines.flatMap(({ number, text, error }) => {
      const where = `${name}, line ${number}`;
      const read = (): unknown => parseJson(text.trim(), "Each line must hold one whole record.");
      return tables.add(error ? { where, error } : { where, ...attempt(read) }, text);
    });
  }
  yield tables.end();
}

/** A list of records, or records one after another, however they are indented. Only one is in memory at a time. */
export async function* jsonValues(input: TextInput): Chunks<Row[]> {
  const { name, text } = input;
  const tables = findTables(input, true);
  const state = { line: 1, depth: 0, inList: false, inString: false, escaped: false, count: 0 };
  let item: { line: number; text: string } | undefined;

  for await (const chunk of text) {
    const rows: Row[] = [];
    let from = 0;
    for (let i = 0; i < chunk.length; i++) {
      const character = chunk[i];
      if (character === "\n") state.line++;
      if (state.inString) {
        state.inString = state.escaped || character !== '"';
        state.escaped = !state.escaped && character === "\\";
      } else if (item) {
        if (character === '"') state.inString = true;
        else if (character === "{" || character === "[") state.depth++;
        else if ((character === "}" || character === "]") && --state.depth === 0) {
          const whole = item.text + chunk.slice(from, i + 1);
          const where = `${name}, record ${++state.count} (line ${item.line})`;
          const row = { where, ...attempt(() => parseJson(whole, "Mend this record.")) };
          for (const each of state.inList ? [row] : tables.add(row, whole)) rows.push(each);
          item = undefined;
        }
      } else if (character === "{") [item, from, state.depth] = [{ line: state.line, text: "" }, i, 1];
      else if (character === (state.inList ? "]" : "[")) {
        state.inList = !state.inList;
        for (const each of tables.end()) rows.push(each);
      } else if (character !== "," && character.trim()) {
        yield [...rows, ...tables.end()];
        throw new SumscopeError(
          `${name}, line ${state.line}: Expected a record such as {"source": "..."}, or a list of them, but found ` +
            `${JSON.stringify(chunk.slice(i, i + 20))}.`,
        );
      }
    }
    yield rows;
    if (item) item.text += chunk.slice(from);
    if (item && item.text.length > LIMITS.recordCharacters) {
      failAt(`${name}, line ${item.line}`, tooLong("Save the records as JSON Lines."));
    }
  }
  yield tables.end();
  if (item || state.inList) {
    throw new SumscopeError(
      `${name}, line ${item?.line ?? state.line}: The JSON that starts here is cut off or never closed.`,
    );
  }
}

/** Python writes NaN, which becomes null, and ids too long for a number to hold, which become strings. */
function parseJson(text: string, advice: string): unknown {
  if (text.includes(NOT_TEXT)) throw new SumscopeError(NOT_TEXT_MESSAGE);
  const mended = (): string =>
    text.replace(STRING_OR_ODD_NUMBER, (token) => {
      if (/^(NaN|-?Infinity)$/.test(token)) return "null";
      return /^-?\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
    });
  try {
    return JSON.parse(LONG_INTEGER.test(text) || /NaN|Infinity/.test(text) ? mended() : text);
  } catch (error) {
    throw new SumscopeError(`Not valid JSON (${messageOf(error).replace(/\s+/g, " ")}). ${advice}`);
  }
}
