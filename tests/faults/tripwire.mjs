// Loaded into a command. Reports each file that it puts in place and each program that it starts,
// on descriptor 3, and goes on only once the suite has replied.
import { Buffer } from "node:buffer";
import childProcess from "node:child_process";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { isMainThread } from "node:worker_threads";

const LINE = 3;

function report(event) {
  fs.writeSync(LINE, `${event.replaceAll("\n", " ")}\n`);
  fs.readSync(LINE, Buffer.alloc(1));
}

if (isMainThread) {
  const [{ rename }, { spawn }] = [fs.promises, childProcess];
  fs.promises.rename = async (from, to) => {
    await rename(from, to);
    report(`wrote ${to}`);
  };
  childProcess.spawn = (program, args, options) => {
    report([program, ...args].join(" "));
    return spawn(program, args, options);
  };
  syncBuiltinESMExports();
}
