// A text written as JSON, laid out as a list with labels. No character moves, so offsets stay true.

const FENCED = /(?=[[{])(?<=```(?:json)?\s*)[[{][\s\S]*?[\]}](?=\s*```)|^\s*[[{][\s\S]*[\]}]\s*$/gi;
/** A member with an empty value, a key, a string, or a mark. Numbers and truth values are left as they are. */
const TOKEN =
  /(?<empty>"(?:[^"\\]|\\.)*"\s*:\s*(?:null|""|\[\s*\]|\{\s*\}))|(?<key>"(?:[^"\\]|\\.)*"\s*:\s*)|(?<value>"(?:[^"\\]|\\.)*")|[[\]{},]\s*/g;
/** Tidying drops it, so an escape can give way to a shorter character within a word. */
const NO_WIDTH = "\u200b";

export function withJsonAsList(text: string): string {
  return text.replace(FENCED, (json) => (isJson(json) ? asList(json) : json));
}

function isJson(text: string): boolean {
  try {
    return JSON.parse(text) !== undefined && text.includes('"');
  } catch {
    return false;
  }
}

/** An object within a list is one item, since its members make one statement, such as a task with its owner. */
function asList(json: string): string {
  const open: string[] = [];
  return json.replace(TOKEN, (token: string, empty?: string, key?: string, value?: string) => {
    const isInItem = open.join("").includes("[{");
    const bullet = open.length > 1 && !isInItem ? "•" : " ";
    if (empty) return " ".repeat(token.length);
    if (key)
      return `${bullet}${unescaped(key.slice(1, key.lastIndexOf('"'))).replaceAll("_", " ")}:`.padEnd(key.length);
    if (value) return `${open.at(-1) === "[" ? bullet : " "}${unescaped(token.slice(1, -1))} `;
    const [mark] = token;
    const opensItem = mark === "{" && open.at(-1) === "[" && !isInItem;
    if ("[{".includes(mark)) open.push(mark);
    else if (mark !== ",") open.pop();
    if (opensItem) return "•".padEnd(token.length);
    return isInItem ? (mark === "," ? ";" : " ").padEnd(token.length) : "\n".repeat(token.length);
  });
}

function unescaped(text: string): string {
  return text.replace(/\\(?:u....|.)/g, (escaped) => {
    const character: string = JSON.parse(`"${escaped}"`);
    return character === "\n" ? " \n" : character.padEnd(escaped.length, NO_WIDTH);
  });
}
