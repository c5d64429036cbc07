import type { Tensor as RuntimeTensor } from "onnxruntime-node";
import type { NDArray } from "./array.ts";

/** An array in a GPU's memory. It can be fed to a program, but not read. */
export interface OnDevice {
  readonly shape: readonly number[];
  readonly tensor: RuntimeTensor;
}

export type Value = NDArray | OnDevice;

export type Feeds = Record<string, Value>;

/**
 * Values that one program computed for others to read, left where they were computed. The collector knows nothing of
 * a GPU's memory, and is slow to free large arrays, so they are freed when their last holder disposes of them.
 */
export class Held implements Disposable {
  private holders = 1;

  constructor(
    readonly values: Feeds,
    private readonly free: () => void = () => {},
  ) {}

  /** The same values for one more holder, with any others beside them. */
  share(others: Feeds = {}): Held {
    this.holders++;
    return new Held({ ...this.values, ...others }, () => this[Symbol.dispose]());
  }

  [Symbol.dispose](): void {
    if (--this.holders === 0) this.free();
  }
}

/** A buffer that is sent through a closed port is dropped on the spot. */
export function freeNow(arrays: readonly NDArray[]): void {
  const { port1 } = new MessageChannel();
  port1.close();
  port1.postMessage(
    null,
    arrays.map(({ data }) => data.buffer as ArrayBuffer),
  );
}
