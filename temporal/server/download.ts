// The SDK downloads the Temporal CLI only as part of starting a server, which writes to the
// terminal. So this is a program of its own: `node download-temporal.js FOLDER`.
import { TestWorkflowEnvironment } from "@temporalio/testing";
import { messageOf } from "../../core/base/errors.ts";

const CLI_VERSION = "v1.7.0";

download(process.argv[2]).catch((error: unknown) => {
  process.stderr.write(`${messageOf(error).replaceAll(/\s+/g, " ")}\n`);
  process.exitCode = 1;
});

async function download(downloadDir: string | undefined): Promise<void> {
  const environment = await TestWorkflowEnvironment.createLocal({
    server: {
      executable: { type: "cached-download", version: CLI_VERSION, downloadDir, ttl: "1 day" },
    },
  });
  await environment.teardown();
}
