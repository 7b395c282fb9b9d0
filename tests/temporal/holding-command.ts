// Stands for a command that needs the server: `holding-command.ts STATE_FOLDER [graceful]`.
import { once } from "node:events";
import { openLog } from "../../core/base/system/log.ts";
import { connectTemporal } from "../../temporal/connect.ts";

const [stateFolder, manner] = process.argv.slice(2);
const log = openLog(stateFolder);
const session = await connectTemporal({ stateFolder, settings: {}, log, onNotice: console.error });
const interrupted = manner === "graceful" ? once(process, "SIGINT") : undefined;
console.log("ready");

await Promise.race([once(process.stdin.resume(), "end"), ...(interrupted ? [interrupted] : [])]);
await session.client.workflowService.getSystemInfo({});
await session.close();
process.stdin.destroy();
