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
