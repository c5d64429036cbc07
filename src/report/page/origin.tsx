import type { VNode } from "preact";
import { modelsIn, type Origin } from "../origin.ts";

/** Names the model of a result that carries its own signature. */
export function MadeBy({ origin }: { origin?: Origin }): VNode | null {
  if (!origin) return null;
  return (
    <details class="origin">
      <summary>Made with {modelsIn(origin).join(" and ")}</summary>
      {origin.signatures.map((signature) => (
        <p key={signature} class="signature">
          {signature}
        </p>
      ))}
    </details>
  );
}
