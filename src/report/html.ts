// Puts the page's bundle and its data into one HTML file.
import { createHash } from "node:crypto";
import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { PageData } from "./data.ts";
import type { Packed } from "./documents.ts";

const ICON =
  "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E" +
  "%3Ccircle cx='8' cy='8' r='5.5' fill='none' stroke='%23e69f00' stroke-width='4'/%3E%3C/svg%3E";

const TITLE = "<title>Sumscope</title>";

/** Whether a file is a page from `pageHtml`, by its first lines. */
export function isPage(path: string): boolean {
  const [file, head] = [openSync(path, "r"), Buffer.alloc(1024)];
  try {
    readSync(file, head);
  } finally {
    closeSync(file);
  }
  return head.includes(TITLE);
}

/** As JSON, gzipped, in base 64. */
export function pack(value: object): string {
  return gzipSync(JSON.stringify(value), { level: 4 }).toString("base64");
}

export function pageHtml(data: PageData): string {
  // Either sequence would change where the browser takes the script to end.
  const script = bundled("page.js").replace(/<(?=\/script|!--)/gi, "\\x3c");
  // The browser itself refuses any other script, and any request but the workbench's to its own server.
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}'`,
    "style-src 'unsafe-inline'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    ...(data.workbench ? ["connect-src 'self'"] : []),
  ];
  // Parsed with the rest of the data, the details of a large run would treble the time that it takes to open.
  const parts: string[] = [];
  const setApart = (item: Packed): Packed => ({ ...item, packed: `part-${parts.push(item.packed ?? "") - 1}` });
  const rest = { ...data, documents: data.documents?.map(setApart), pairs: data.pairs?.map(setApart) };
  return [
    "<!doctype html>",
    '<html lang="en">',
    '<meta charset="utf-8">',
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    `<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">`,
    TITLE,
    `<link rel="icon" href="${ICON}">`,
    `<style>${bundled("page.css")}</style>`,
    "<body>",
    '<div id="app"><p class="notice">Opening the report, which needs JavaScript.</p></div>',
    `<script type="application/json" id="data">${JSON.stringify(rest).replaceAll("<", "\\u003c")}</script>`,
    ...parts.map((part, i) => `<script type="text/plain" id="part-${i}">${part}</script>`),

    `<script>${script}</script>`,
    "</html>\n",
  ].join("\n");
}

function bundled(name: string): string {
  return readFileSync(new URL(`../../dist/report/${name}`, import.meta.url), "utf8").replace(/\r\n?/g, "\n");
}
