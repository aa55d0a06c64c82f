// What browser.py calls.

import * as naga from '/example/naga-wasm/index.js';
import {onDevice} from './devices.js';
import * as jobs from './jobs.js';
import {createEachPipeline} from './pipelines.js';

await naga.init();

const reflectionsOf = stages => stages.map(stage => stage.reflection);

const functions = {
  translate: module => naga.translate({from: 'spirv', to: 'wgsl', source: jobs.decode(module)}),
  accept: (code, reflection, asksForMore) => onDevice(asksForMore ? [reflection] : [],
    device => createEachPipeline(device, code, reflection)),
  compute: (stage, contents) =>
    onDevice(reflectionsOf([stage]), device => jobs.compute(device, stage, contents)),
  draw: (stages, contents, vertices) =>
    onDevice(reflectionsOf(stages), device => jobs.draw(device, stages, contents, vertices)),
  async offer() {
    const {limits, features} = await navigator.gpu.requestAdapter();
    const offered = {limits: {}, features: [...features]};
    for (const name in limits)
      offered.limits[name] = limits[name];
    return offered;
  },
};

// A panic of naga leaves its memory in no state to go on, so the page must then be loaded again.
export async function call(name, parameters) {
  try {
    return {value: await functions[name](...parameters)};
  } catch (error) {
    const isPanic = error instanceof WebAssembly.RuntimeError;
    return {refusal: isPanic ? 'naga panics' : error.formatted ?? error.message, isPanic};
  }
}
