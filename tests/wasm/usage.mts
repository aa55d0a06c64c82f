// What the package's types must allow and forbid. `make lint` compiles it, and nothing runs it.
import {optimize, optimizePipeline} from '../../tools/wasm/index.mjs';

const result = optimize(new Uint32Array(), ['-O', '--target=webgpu']);
// @ts-expect-error: a run that failed has no words
result.words.length;
if (result.status === 'ok') {
  const words: Uint32Array = result.words;
  const pipeline = optimizePipeline([words, new ArrayBuffer(0)]);
  if (pipeline.status === 'ok') pipeline.reflection.layout.resources[0].stages.includes('vertex');
  for (const input of result.reflection.entry_points[0].inputs)
    if ('location' in input) input.location.toFixed();
}
// @ts-expect-error: flags are a list
optimize(new Uint8Array(), '-O');
// @ts-expect-error: a path is no module
optimize('shader.spv');
