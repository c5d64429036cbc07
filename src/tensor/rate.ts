import { zeros } from "./array.ts";
import type { Engine } from "./engine.ts";
import { constant, input, matmul } from "./ops.ts";

const [ROWS, WIDTH] = [512, 1024];
const TRIES = 8;

/** The floating-point operations a second that an engine reaches in a bare matrix product, measured briefly. */
export async function matmulRate(engine: Engine): Promise<number> {
  const x = input([ROWS, WIDTH]);
  const weights = constant(zeros([WIDTH, WIDTH]));
  const program = engine.program({ inputs: { x }, outputs: { y: matmul(matmul(x, weights), weights) } });
  let fastest = Infinity;
  for (let i = 0; i < TRIES; i++) {
    const start = performance.now();
    await program.run({ x: zeros([ROWS, WIDTH]) });
    fastest = Math.min(fastest, (performance.now() - start) / 1000);
  }
  return (4 * ROWS * WIDTH * WIDTH) / fastest;
}
