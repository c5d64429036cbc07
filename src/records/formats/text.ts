import { basename } from "node:path";
import type { Chunks } from "../bytes.ts";
import { splitLines } from "../lines.ts";
import { wholeText } from "../text-file.ts";
import type { Row, TextInput } from "./format.ts";

/** One record. White space around the article is the file's, but a model would read it as tokens. */
export async function* plainText({ name, text, textField }: TextInput): Chunks<Row[]> {
  yield [{ where: name, value: { id: basename(name), [textField]: (await wholeText(text, name)).trim() } }];
}

/** A record on each line that is not blank. */
export async function* textLines({ name, text, textField }: TextInput): Chunks<Row[]> {
  for await (const lines of splitLines(text, name, { skipBlank: true })) {
    yield lines.map((line) => ({
      where: `${name}, line ${line.number}`,
      value: { [textField]: line.text },
      error: line.error,
    }));
  }
}
