// How far down the page is. A view goes on growing after it is drawn, as texts are unpacked and charts fill in, so a
// place that the reader comes back to is held until they act.
let held: number | undefined;

export const scrollPlace = (): number => held ?? scrollY;

export function scrollToPlace(place: number): void {
  held = place > 0 ? place : undefined;
  scrollTo(0, place);
}

export function takeOverScrolling(): void {
  history.scrollRestoration = "manual";
  new ResizeObserver(() => held && scrollTo(0, held)).observe(document.body);
  for (const act of ["pointerdown", "wheel", "keydown"]) {
    addEventListener(act, () => (held = undefined), { capture: true, passive: true });
  }
}
