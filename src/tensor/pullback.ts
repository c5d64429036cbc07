import type { Floats } from "./array.ts";
import type { Engine } from "./engine.ts";
import { gradients } from "./gradients.ts";
import { dependents, inOrder, type Named, substitute, type Tensor } from "./graph.ts";
import type { Feeds } from "./held.ts";
import { input, slice } from "./ops.ts";

/** Dispose of it to free the saved values. */
export interface ForwardPass extends Disposable {
  output: Floats;
  /** From cotangents `[n, ...output.shape]` to gradients `[n, ...target.shape]`. Call it as often as needed. */
  pullBack(cotangents: Floats): Promise<Floats>;
}

/**
 * Splits the gradient of `output` by `target` into two programs, so that many backward passes can follow one forward
 * pass. Along an axis named "time", nothing may depend on a later place. Cotangents may then be shorter on it, and the
 * backward pass skips the rest.
 */
export function differentiate(
  engine: Engine,
  inputs: Named,
  output: Tensor,
  target: Tensor,
): (feeds: Feeds) => Promise<ForwardPass> {
  const cotangents = input(["cotangents", ...output.shape]);
  const [gradient] = gradients(output, [target], cotangents);
  const inputNames = new Map(Object.entries(inputs).map(([name, tensor]) => [tensor, name]));

  const saved = savedBetweenPasses(gradient, cotangents, [...inputNames.keys()]).map((tensor, i) => {
    const whole = input(tensor.shape.map((dim) => (dim === "time" ? "whole time" : dim)));
    const shortened = tensor.shape.reduce<Tensor>((x, dim, axis, all) => slice(x, axis - all.length, 0, dim), whole);
    return { name: inputNames.get(tensor) ?? `saved${i}`, tensor, whole, shortened };
  });
  const computed = saved.filter(({ tensor }) => !inputNames.has(tensor));

  const forward = engine.program({
    inputs,
    // What it saves would otherwise be held twice.
    releasesMemory: true,
    sharesWeights: true,
    outputs: { output },
    held: Object.fromEntries(computed.map(({ name, tensor }) => [name, tensor])),
  });
  const [fromSaved] = substitute([gradient], new Map(saved.map(({ tensor, shortened }) => [tensor, shortened])));
  const backward = engine.program<string, "gradient">({
    inputs: { cotangents, ...Object.fromEntries(saved.map(({ name, whole }) => [name, whole])) },
    outputs: { gradient: fromSaved },
    sharesWeights: true,
  });

  return async (feeds) => {
    const held = await forward.hold(feeds);
    const kept = Object.fromEntries(saved.map(({ name }) => [name, held.values[name] ?? feeds[name]]));
    return {
      output: held.outputs.output,
      pullBack: async (values) => (await backward.run({ ...kept, cotangents: values })).gradient,
      [Symbol.dispose]: () => held[Symbol.dispose](),
    };
  };
}

/** The values that the backward pass reads and that depend on the inputs, but not on the cotangents. */
function savedBetweenPasses(gradient: Tensor, cotangents: Tensor, inputs: Tensor[]): Tensor[] {
  const ordered = inOrder([gradient]);
  const backward = dependents(ordered, [cotangents]);
  const varying = dependents(ordered, inputs);
  const read = [...backward].flatMap((tensor) => tensor.inputs);
  return [...new Set(read.filter((tensor) => varying.has(tensor) && !backward.has(tensor)))];
}
