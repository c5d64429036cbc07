import { option, SumscopeError } from "../errors.ts";
import { type Chunks, inputName } from "./bytes.ts";
import { readText } from "./decode.ts";
import { LIMITS, tooLong } from "./limits.ts";
import { splitLines } from "./lines.ts";

/** The whole text of a small file, such as a configuration. */
export function readTextFile(path: string): Promise<string> {
  return wholeText(readText(path, { onWarning() {} }), inputName(path));
}

/** Every line break becomes a line feed. */
export async function wholeText(chunks: Chunks<string>, name: string): Promise<string> {
  const texts: string[] = [];
  let length = 0;
  for await (const lines of splitLines(chunks, name)) {
    for (const { number, text, error } of lines) {
      if (error) throw new SumscopeError(`${name}, line ${number}: ${error.message}`);
      length += text.length + 1;
    }
    if (length > LIMITS.recordCharacters) {
      const advice = `If each line is a record, add ${option("inputFormat", "lines")}.`;
      throw new SumscopeError(`${name}: ${tooLong(advice).message}`);
    }
    if (lines.length > 0) texts.push(lines.map(({ text }) => text).join("\n"));
  }
  return texts.join("\n");
}
