import { sumscope } from "./process.ts";

export const captures = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
export const flagsIn = (text) => captures(text, /(?<![\w-])(--[a-z][\w-]*)/g);

/** The flags in the help of each command, such as "align run". */
export async function flagsByCommand(path = [], flags = new Map()) {
  const { stdout } = await sumscope([...path, "--help"]);
  const [options, commands = ""] = stdout.split("\nCommands:");
  flags.set(path.join(" "), flagsIn(options));
  for (const name of captures(commands, /^ {2}(?!help)(\w+)/gm)) await flagsByCommand([...path, name], flags);
  return flags;
}

/** The commands in a page's code blocks, each on one line. In a `console` block they follow a dollar sign. */
export function commandsIn(markdown, languages) {
  return [...markdown.matchAll(/^```(\w+)\n(.*?)^```/gms)]
    .filter(([, language]) => languages.includes(language))
    .flatMap(([, language, code]) =>
      code
        .replaceAll(/\\\n */g, "")
        .split("\n")
        .flatMap((line) => (language === "console" ? (/^\$ (.*)/.exec(line)?.[1] ?? []) : line || [])),
    );
}
