// The bar that stays at the foot of the window: what is running, what went wrong, and the view's main actions.
import type { ComponentChildren, VNode } from "preact";
import type { Bench } from "./bench.ts";
import { Button } from "./button.tsx";
import { SaveButton } from "./files.tsx";
import type { Requests } from "./requests.ts";

export function Dock({ bench, children }: { bench: Bench; children: ComponentChildren }): VNode {
  const { store, requests } = bench;
  const failure = store.failure();
  return (
    <div class="dock">
      {failure && (
        <div class="row failed" role="alert">
          <p>
            Your latest work is not saved in this browser, since {failure}. Before you close or reload this tab, save it
            to a file. To make room, remove some results under Write, and delete them for good.
          </p>
          <SaveButton bench={bench} table="drafts" />
          <Button run={store.saveAgain}>Try again</Button>
        </div>
      )}
      <div role="status">
        <ActivityRow requests={requests} />
      </div>
      {children && <div class="row tools">{children}</div>}
    </div>
  );
}

function ActivityRow({ requests: { activity, cancel, dismiss } }: { requests: Requests }): VNode | null {
  const { doing, messages } = activity;
  if (!doing && messages.length === 0) return null;
  const offer = messages.find(({ action }) => action);
  function accept(): void {
    offer?.action?.run();
    dismiss(offer);
  }
  return (
    <div class={messages.some(({ isError }) => isError) ? "row activity failed" : "row activity"}>
      {doing && (
        <progress key={!doing.share} aria-label={doing.task} {...(doing.share ? { value: doing.share } : undefined)} />
      )}
      <p>{[doing && `${doing.task}…`, doing?.note, ...messages.map(({ text }) => text)].filter(Boolean).join(" ")}</p>
      {offer && (
        <Button primary run={accept}>
          {offer.action?.label}
        </Button>
      )}
      <Button run={doing ? cancel : dismiss}>{doing ? "Cancel" : "Dismiss"}</Button>
    </div>
  );
}
