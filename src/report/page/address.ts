// The page's state lives in the address bar, after the "#", so that any selection can be bookmarked or sent on.
// Each entry of the history also keeps how far down the page was, and what had the focus, for Back and reload.
import { useLayoutEffect, useReducer } from "preact/hooks";

/** An undefined or empty value removes its key. */
export type Changes = Record<string, string | number | undefined>;

/** Browsers limit how often the history may change, so a slider, a search box or scrolling writes it once it rests. */
const REST_MS = 200;

/** `focus` is an index into the page's controls. */
interface Standing {
  place: number;
  focus?: number;
}

let current = new URLSearchParams(location.hash.slice(1));
let pendingWrite = 0;
let onChange = (): void => {};
/** Where to stand once the page is drawn, after a move to another entry. */
let arrival: Standing | undefined;
/** A view goes on growing as texts are unpacked and charts fill in, so a place is held until the reader acts. */
let heldPlace: number | undefined;

/** Redraws the calling component, which is the root, whenever the address changes. */
export function useAddress(): void {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  useLayoutEffect(() => {
    onChange = redraw;
    history.scrollRestoration = "manual";
    new ResizeObserver(() => heldPlace && scrollTo(0, heldPlace)).observe(document.body);
    for (const act of ["pointerdown", "wheel", "keydown"]) {
      addEventListener(act, () => (heldPlace = undefined), { capture: true, passive: true });
    }
    scrollToPlace(history.state?.place ?? 0);
    addEventListener("scroll", writeAtRest);
    addEventListener("beforeunload", write);
    addEventListener("click", followLink);
    addEventListener("popstate", comeBack);
  }, []);
  useLayoutEffect(() => {
    if (!arrival) return;
    scrollToPlace(arrival.place);
    // The link that was followed may have gone with its view.
    const fallback = document.activeElement === document.body ? document.querySelector("main") : undefined;
    (controls()[arrival.focus ?? -1] ?? fallback)?.focus({ preventScroll: true });
    arrival = undefined;
  });
}

function scrollToPlace(place: number): void {
  heldPlace = place > 0 ? place : undefined;
  scrollTo(0, place);
}

/** "push" starts a new entry of the history at the top of the page, as a link does. */
export function go(changes: Changes, how: "replace" | "push" | "gradual" = "replace"): void {
  if (how === "push") return void push(link(changes));
  current = new URLSearchParams(link(changes).slice(1));
  if (how === "replace") write();
  else writeAtRest();
  onChange();
}

function followLink(event: MouseEvent): void {
  const address = (event.target as Element).closest?.('a[href^="#"]')?.getAttribute("href");
  if (!address || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  push(address);
}

function push(address: string): void {
  write();
  if (address !== link({})) history.pushState(null, "", address);
  arrive(address, { place: 0 });
}

/** An entry has no state if its address was typed. The theme is the reader's choice, and no part of a place. */
function comeBack({ state }: PopStateEvent): void {
  const theme = textAt("theme");
  arrive(location.hash, state ?? { place: 0 });
  if (state) go({ theme });
}

function arrive(address: string, standing: Standing): void {
  clearTimeout(pendingWrite);
  current = new URLSearchParams(address.slice(1));
  arrival = standing;
  onChange();
}

function write(): void {
  clearTimeout(pendingWrite);
  const focus = controls().indexOf(document.activeElement as HTMLElement);
  history.replaceState(arrival ?? { place: heldPlace ?? scrollY, focus }, "", link({}));
}

function writeAtRest(): void {
  clearTimeout(pendingWrite);
  pendingWrite = window.setTimeout(write, REST_MS);
}

const controls = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>("a, button, input, select, textarea")];

export function link(changes: Changes): string {
  const next = new URLSearchParams(current);
  for (const [key, value] of Object.entries(changes)) {
    if (value === undefined || value === "") next.delete(key);
    else next.set(key, String(value));
  }
  return `#${next}`;
}

export function textAt(key: string): string {
  return current.get(key) ?? "";
}

/** An address may be stale or typed by hand, so anything but one of the choices gives the fallback. */
export function choiceAt<Choice extends string>(
  key: string,
  choices: readonly Choice[],
  fallback = choices[0],
): Choice {
  return choices.find((choice) => choice === current.get(key)) ?? fallback;
}

export function numberAt(key: string, least: number, most: number): number | undefined {
  const value = Number.parseFloat(textAt(key));
  return value >= least && value <= most ? value : undefined;
}

/** The address counts from 1, as the page does. The index counts from 0. */
export function indexAt(key: string, length: number): number | undefined {
  const place = numberAt(key, 1, length);
  return place === undefined ? undefined : Math.floor(place) - 1;
}
