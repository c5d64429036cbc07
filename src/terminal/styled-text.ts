// Users' text as a terminal shows it.
import { styleText } from "node:util";
import stringWidth from "fast-string-width";
import { printable } from "./output.ts";

export type Style = Parameters<typeof styleText>[0];

export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, " ");
}

/** The columns that a terminal gives a text: none to a mark, and two to an emoji or an East Asian letter. */
export function displayWidth(text: string): number {
  return stringWidth(text.normalize());
}

export function clipped(line: string, width: number): string {
  const characters = [...line];
  return characters.length > width ? `${characters.slice(0, width - 1).join("")}…` : line;
}

/** Node leaves the text plain if stdout takes no colour, minding NO_COLOR and FORCE_COLOR. */
export function paint(style: Style, text: string): string {
  return styleText(style, text, { stream: process.stdout });
}
