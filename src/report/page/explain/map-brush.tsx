// The map's geometry, and choosing an area of it by dragging, by a click or with the arrow keys.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { go, textAt } from "../address.ts";
import { ARROWS } from "../parts/choosing.tsx";
import type { Area } from "../parts/markers.ts";

/** Both distances run from 0 to this. */
export const FARTHEST = 2;
/** The histograms lie beyond the square of points, on the same scales. */
export const HISTOGRAM = { from: 2.06, to: 2.42 };
export const MARGINS = { marginLeft: 48, marginBottom: 44, marginTop: 2, marginRight: 2 };
/** Room for markers that sit on an axis. */
export const LEAST = -0.04;

/** `scale` is the pixels to a unit of distance. */
export function mapLayout(available: number): { width: number; height: number; scale: number } {
  const width = Math.min(available, 680);
  const side = width - MARGINS.marginLeft - MARGINS.marginRight;
  return { width, height: side + MARGINS.marginTop + MARGINS.marginBottom, scale: side / (HISTOGRAM.to - LEAST) };
}

export function chosenArea(): Area | undefined {
  const sides = textAt("area").split("_").map(Number.parseFloat);
  return sides.length === 4 && sides.every(Number.isFinite) ? (sides as Area) : undefined;
}

export function chooseArea(area?: Area): void {
  go({ area: area?.map((side) => Number(Math.min(FARTHEST, Math.max(0, side)).toFixed(3))).join("_") });
}

export function isInside({ x, y }: { x: number; y: number }, [left, bottom, right, top]: Area): boolean {
  // Rounding can carry a distance just past the greatest.
  return x >= left && Math.min(x, FARTHEST) <= right && y >= bottom && Math.min(y, FARTHEST) <= top;
}

const CLICK_PIXELS = 6;
const KEY_STEP = 0.25;
const FIRST_AREA: Area = [1.5, 1.5, 2, 2];

type Point = [x: number, y: number];

export function MapBrush({ scale }: { scale: number }): VNode {
  const [drag, setDrag] = useState<{ from: Point; to: Point }>();
  const chosen = chosenArea();
  const area = drag ? between(drag.from, drag.to) : chosen;
  const edge = FARTHEST - LEAST;
  const marginTop = MARGINS.marginTop + (HISTOGRAM.to - edge) * scale;
  /** Where an area lies within the brush, in pixels. */
  const boxOf = ([left, bottom, right, top]: Area): Record<string, string> => ({
    left: `${(left - LEAST) * scale}px`,
    top: `${(edge - top) * scale}px`,
    width: `${(right - left) * scale}px`,
    height: `${(top - bottom) * scale}px`,
  });

  function pointOf({ clientX, clientY, currentTarget }: PointerEvent): Point {
    const { left, top } = (currentTarget as HTMLElement).getBoundingClientRect();
    return [LEAST + (clientX - left) / scale, edge - (clientY - top) / scale];
  }

  function onPointerDown(event: PointerEvent): void {
    if (event.button !== 0) return;
    (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
    setDrag({ from: pointOf(event), to: pointOf(event) });
  }

  function onPointerUp(event: PointerEvent): void {
    if (!drag) return;
    const [[x, y], to, reach] = [drag.from, pointOf(event), CLICK_PIXELS / scale];
    const isClick = Math.hypot(to[0] - x, to[1] - y) < reach;
    setDrag(undefined);
    chooseArea(isClick ? [x - reach, y - reach, x + reach, y + reach] : between(drag.from, to));
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "Escape") chooseArea();
    if (!Object.hasOwn(ARROWS, event.key)) return;
    event.preventDefault();
    chooseArea(chosen ? nudged(chosen, ARROWS[event.key], event.shiftKey) : FIRST_AREA);
  }

  return (
    <button
      type="button"
      class="brush"
      aria-label="Choose an area of the map. Arrow keys move it, with Shift they resize it, and Escape clears it."
      style={{ ...boxOf([LEAST, LEAST, edge, edge]), margin: `${marginTop}px 0 0 ${MARGINS.marginLeft}px` }}
      onPointerDown={onPointerDown}
      onPointerMove={(event) => drag && setDrag({ ...drag, to: pointOf(event) })}
      onPointerUp={onPointerUp}
      onPointerCancel={() => setDrag(undefined)}
      onKeyDown={onKeyDown}
    >
      {area && <span style={boxOf(area)} />}
    </button>
  );
}

function between([x1, y1]: Point, [x2, y2]: Point): Area {
  return [Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2)];
}

function nudged([left, bottom, right, top]: Area, [across, up]: Point, resize: boolean): Area {
  const [dx, dy] = [across * KEY_STEP, up * KEY_STEP];
  if (resize) return [left, bottom, Math.max(left + KEY_STEP, right + dx), Math.max(bottom + KEY_STEP, top + dy)];
  const [x, y] = [Math.min(Math.max(dx, -left), FARTHEST - right), Math.min(Math.max(dy, -bottom), FARTHEST - top)];
  return [left + x, bottom + y, right + x, top + y];
}
