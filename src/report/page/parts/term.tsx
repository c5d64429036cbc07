import type { ComponentChildren, VNode } from "preact";
import { useId, useState } from "preact/hooks";
import { GLOSSARY, type TermName } from "../glossary.ts";

const TIP_WIDTH = 300;

/** A term that explains itself when pointed at, focused or tapped. */
export function Term({ name, children }: { name: TermName; children?: ComponentChildren }): VNode {
  const id = useId();
  const [place, setPlace] = useState<{ left: string; top?: string; bottom?: string }>();
  const hide = (): void => setPlace(undefined);
  function show({ currentTarget }: { currentTarget: HTMLElement }): void {
    const { left, top, bottom } = currentTarget.getBoundingClientRect();
    const side = bottom < innerHeight / 2 ? { top: `${bottom + 6}px` } : { bottom: `${innerHeight - top + 6}px` };
    setPlace({ left: `${Math.max(8, Math.min(left, innerWidth - TIP_WIDTH - 24))}px`, ...side });
    addEventListener("scroll", hide, { once: true });
  }
  return (
    <>
      <button
        type="button"
        class="term"
        aria-describedby={id}
        onMouseEnter={show}
        onFocus={show}
        onClick={show}
        onMouseLeave={hide}
        onBlur={hide}
        onKeyDown={({ key }) => key === "Escape" && hide()}
      >
        {children ?? name}
      </button>
      <span id={id} role="tooltip" class="tip unsaved" hidden={!place} style={{ ...place, maxWidth: `${TIP_WIDTH}px` }}>
        {GLOSSARY[name]}
      </span>
    </>
  );
}
