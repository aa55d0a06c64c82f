// The package's interface, over hone.h. index.d.mts documents it.
import startRuntime from './runtime.mjs';

const STATUSES = ['ok', 'failed', 'different', 'inconclusive', 'undecided'];
const SEVERITIES = ['note', 'warning', 'error'];
const TEXT_LOG = 0;
const TEXT_REFLECTION = 2;
const WORD_BYTES = 4;

async function readBytes(url) {
  if (url.protocol === 'file:' && globalThis.process) {
    const name = 'node:fs/promises'; // not a literal, which bundlers would try to resolve
    const {readFile} = await import(/* webpackIgnore: true */ /* @vite-ignore */ name);
    return readFile(url);
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`spirv-hone: cannot fetch ${url}: status ${response.status}`);
  return response.arrayBuffer();
}

const hone = await startRuntime({wasmBinary: await readBytes(new URL('hone.wasm', import.meta.url))});
const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', {ignoreBOM: true});

// Memory may grow in any call, which empties the views of it. So none is kept.
function textAt(address) {
  if (!address) return null;
  return decoder.decode(hone.HEAPU8.subarray(address, hone.HEAPU8.indexOf(0, address)));
}

function bytesOf(module) {
  if (module instanceof Uint8Array) return module;
  if (ArrayBuffer.isView(module))
    return new Uint8Array(module.buffer, module.byteOffset, module.byteLength);
  if (Object.prototype.toString.call(module) === '[object ArrayBuffer]') return new Uint8Array(module);
  throw new TypeError('spirv-hone: a module must be an ArrayBuffer or a view of one');
}

// The blocks of WebAssembly's memory that the current call holds.
const blocks = [];

function allocate(size) {
  const address = size < 2 ** 31 && hone._malloc(size);
  if (!address) throw new RangeError('spirv-hone: out of memory');
  blocks.push(address);
  return address;
}

function copyBytes(bytes) {
  const address = allocate(bytes.length);
  hone.HEAPU8.set(bytes, address);
  return address;
}

function copyWords(words) {
  return copyBytes(bytesOf(Uint32Array.from(words)));
}

function addFlags(optimizer, flags) {
  if (flags.some(flag => typeof flag !== 'string' || flag.includes('\0')))
    throw new TypeError('spirv-hone: each flag must be a string without U+0000');
  if (flags.some(flag => /^--?Oconfig\b/.test(flag)))
    throw new Error('spirv-hone: -Oconfig reads a file, which only the command can');
  const list = copyWords(flags.map(flag => copyBytes(encoder.encode(`${flag}\0`))));
  for (let at = 0; at < flags.length;) {
    const used = hone._hone_optimizer_add_arguments(optimizer, list + at * WORD_BYTES, flags.length - at);
    if (!used) throw new Error(`spirv-hone: ${textAt(hone._hone_optimizer_error(optimizer))}`);
    at += used;
  }
}

// Calls mostly repeat the flags of the one before, so its optimizer is kept.
let latest = {optimizer: 0, flags: null};

function optimizerFor(flags) {
  if (latest.flags?.length !== flags.length || flags.some((flag, at) => flag !== latest.flags[at])) {
    hone._hone_optimizer_destroy(latest.optimizer);
    latest = {optimizer: hone._hone_optimizer_create(), flags: null};
    addFlags(latest.optimizer, flags);
    latest.flags = flags;
  }
  return latest.optimizer;
}

// `start` takes an optimizer and gives a hone_result, which `read` turns into JavaScript's values.
function run(flags, start, read) {
  let result = 0;
  try {
    result = start(optimizerFor(flags));
    return read(result);
  } finally {
    hone._hone_result_destroy(result);
    while (blocks.length) hone._free(blocks.pop());
  }
}

function copyOfFlags(flags) {
  if (!Array.isArray(flags)) throw new TypeError('spirv-hone: the flags must be an array');
  return [...flags];
}

function diagnosticsOf(result) {
  const diagnostics = [];
  for (let at = hone._hone_result_diagnostics(result); at; at = hone._hone_diagnostic_next(at)) {
    diagnostics.push({
      severity: SEVERITIES[hone._hone_diagnostic_severity(at)],
      message: textAt(hone._hone_diagnostic_message(at)),
      file: textAt(hone._hone_diagnostic_file(at)),
      line: hone._hone_diagnostic_line(at) >>> 0 || null,
    });
  }
  return diagnostics;
}

function wordsOf(result) {
  const count = allocate(WORD_BYTES);
  const first = hone._hone_result_words(result, count) / WORD_BYTES;
  return first ? hone.HEAPU32.slice(first, first + hone.HEAPU32[count / WORD_BYTES]) : null;
}

function readResult(result) {
  const reflection = textAt(hone._hone_result_text(result, TEXT_REFLECTION));
  return {
    status: STATUSES[hone._hone_result_status(result)],
    words: wordsOf(result),
    diagnostics: diagnosticsOf(result),
    reflection: reflection && JSON.parse(reflection),
    log: textAt(hone._hone_result_text(result, TEXT_LOG)) ?? '',
  };
}

// It comes first, as a last flag that lacks its argument would take it for that.
const reflecting = flags => ['--reflect', ...flags];

function runModule(bytes, flags) {
  const start = optimizer => hone._hone_optimizer_run_bytes(optimizer, copyBytes(bytes), bytes.length);
  return run(flags, start, readResult);
}

export const version = textAt(hone._hone_version());
export const headersVersion = textAt(hone._hone_headers_version());

export function optimize(module, flags = ['-O']) {
  const ownFlags = copyOfFlags(flags);
  if (ownFlags.some(flag => /^--(reflect|target|check-target)(=|$)/.test(flag)))
    return runModule(bytesOf(module), reflecting(ownFlags));

  // Reflecting takes nearly as long as -O, and without a target few callers want it. A run depends
  // only on its input and flags, so those that do can have it from a second one.
  const bytes = new Uint8Array(bytesOf(module));
  const {status, words, diagnostics, log} = runModule(bytes, ownFlags);
  let reflection = null;
  return {
    status, words, diagnostics, log,
    get reflection() {
      return words && (reflection ??= runModule(bytes, reflecting(ownFlags)).reflection);
    },
  };
}

export function optimizePipeline(modules, flags = ['-O']) {
  const inputs = Array.from(modules, bytesOf);
  const start = optimizer => hone._hone_optimizer_run_pipeline(
      optimizer, copyWords(inputs.flatMap(bytes => [copyBytes(bytes), bytes.length])), inputs.length);
  return run(reflecting(copyOfFlags(flags)), start, result => {
    const {status, diagnostics, reflection} = readResult(result);
    const results = inputs.map((_, index) => readResult(hone._hone_result_module(result, index)));
    return {status, diagnostics, reflection, modules: results};
  });
}
