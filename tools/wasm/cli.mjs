#!/usr/bin/env node
// The native program's own command line, on Node.js's files.
/* global process -- importing it would open the standard streams, and make pipes non-blocking */
import {fstatSync, readFileSync} from 'node:fs';
import {isatty} from 'node:tty';
import startRuntime from './command-runtime.cjs';

const wasmBinary = readFileSync(new URL('hone.wasm', import.meta.url));
const {FS, callMain} = await startRuntime({wasmBinary});

// The runtime takes each standard stream for a terminal, and all else for a file that can seek.
for (const descriptor of [0, 1, 2]) FS.getStream(descriptor).tty = isatty(descriptor);
const open = FS.open;
FS.open = (...request) => {
  const stream = open(...request);
  const status = fstatSync(stream.nfd);
  stream.seekable = status.isFile() || status.isDirectory();
  return stream;
};

callMain(process.argv.slice(2));
