// timer.c for the npm package: `timer.mjs PACKAGE [FLAG...] < jobs`. It times the whole of
// optimize(), and the processor time is that of every thread, V8's compilers included.
/* global process */
import {readFileSync, writeFileSync} from 'node:fs';
import {pathToFileURL} from 'node:url';

const [folder, ...flags] = process.argv.slice(2);
const {optimize} = await import(pathToFileURL(`${folder}/index.mjs`));

const lines = readFileSync(0, 'utf8').split('\n');
for (let at = 0; at + 1 < lines.length; at += 2) {
  const bytes = readFileSync(lines[at]);
  const start = process.cpuUsage();
  const {words} = optimize(bytes, flags);
  const {user, system} = process.cpuUsage(start);
  if (words) writeFileSync(lines[at + 1], words);
  console.log(words ? `${(user + system) / 1e6} ${process.resourceUsage().maxRSS}` : 'failed');
}
