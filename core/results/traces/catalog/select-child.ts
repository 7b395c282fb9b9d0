// A user's SQL runs in this process, because a query that never ends can only be killed.
import { json } from "node:stream/consumers";
import { Worker } from "node:worker_threads";
import { messageOf, systemCodeOf } from "../../../base/errors.ts";
import { select, type Selection, type TraceRows } from "./select.ts";

export type SelectRequest = Selection & { seconds: number };
export type SelectReply = TraceRows | { error: string; code?: string };

const MOST_BYTES = 2 ** 30;
/** On its own thread, so that it acts while SQLite is busy, and even if the parent has died. */
const WATCHDOG = `
const { deadline, bytes } = require("node:worker_threads").workerData;
setInterval(() => {
  if (Date.now() > deadline || process.memoryUsage.rss() > bytes) process.kill(process.pid, "SIGKILL");
}, 50);`;

void json(process.stdin).then((sent) => {
  const request = sent as SelectRequest;
  const workerData = { deadline: Date.now() + request.seconds * 1000, bytes: MOST_BYTES };
  new Worker(WATCHDOG, { eval: true, workerData }).unref();
  process.stdout.write(JSON.stringify(replyTo(request)));
});

function replyTo(request: SelectRequest): SelectReply {
  try {
    return select(request);
  } catch (error) {
    return { error: messageOf(error), code: systemCodeOf(error) };
  }
}
