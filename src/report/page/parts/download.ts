const TYPES = {
  csv: "text/csv",
  svg: "image/svg+xml",
  tex: "application/x-tex",
  json: "application/json",
  jsonl: "application/x-ndjson",
};
/** Long enough for the browser to have read the file. */
const KEPT_MS = 60_000;

export function download(title: string, extension: keyof typeof TYPES, content: string): void {
  const name =
    title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-")
      .slice(0, 80) ?? "sumscope";
  const href = URL.createObjectURL(new Blob([content], { type: TYPES[extension] }));
  Object.assign(document.createElement("a"), { href, download: `${name}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
