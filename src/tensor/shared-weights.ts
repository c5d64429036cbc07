// A session packs its own copy of each matrix that it multiplies by, in the one direction that it needs. Fed as inputs,
// the matrices stay as they are in the checkpoint, and one copy serves many sessions, forwards and backwards.
import type { Floats } from "./array.ts";
import { inOrder, type Named, type Stored, substitute, type Tensor } from "./graph.ts";
import { productsWithWeights } from "./int8.ts";
import { input } from "./ops.ts";

export class SharedWeights {
  private readonly arrays = new Map<Stored, Floats>();

  constructor(private readonly read: (at: Stored) => Floats) {}

  /** The same graph with its matrices as further inputs, and their values. */
  feed(inputs: Named, outputs: Named): { inputs: Named; outputs: Named; feeds: Record<string, Floats> } {
    const products = productsWithWeights(inOrder(Object.values(outputs)), Object.values(inputs));
    const matrices = [...new Set(products.map(({ inputs }) => inputs[1] as Tensor<"stored">))];
    const placeholders = new Map<Tensor, Tensor>(matrices.map((matrix) => [matrix, input(matrix.shape)]));
    const named = <T>(values: T[]) => Object.fromEntries(values.map((value, i) => [`weights${i}`, value]));
    const rebuilt = substitute(Object.values(outputs), placeholders);
    return {
      inputs: { ...inputs, ...named([...placeholders.values()]) },
      outputs: Object.fromEntries(Object.keys(outputs).map((name, i) => [name, rebuilt[i]])),
      feeds: named(matrices.map(({ attributes }) => this.arrayAt(attributes.at))),
    };
  }

  forget(): void {
    this.arrays.clear();
  }

  private arrayAt(at: Stored): Floats {
    const array = this.arrays.get(at) ?? this.read(at);
    this.arrays.set(at, array);
    return array;
  }
}
