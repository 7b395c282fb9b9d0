import type { Command } from "commander";
import { plural } from "../../core/base/system/text.ts";
import { fileSize } from "../../core/base/system/units.ts";
import { commandGroup, examples, workspaceAction } from "../action.ts";

export function addTracesIngest(program: Command): void {
  commandGroup(program, "traces", "keep logs of runs, and ask questions across them")
    .command("ingest")
    .description("store logs from any harness, byte for byte")
    .argument("<files...>", "logs, or folders of them")
    .addHelpText("after", examples("traces ingest logs/"))
    .action(
      workspaceAction(async ({ workspace, args, terminal }) => {
        const { ingestFiles } = await import("../../core/results/traces/ingest-files.ts");
        const { shortHash } = await import("../../core/base/system/hash.ts");
        const json = await ingestFiles(await workspace.store(), args, (text) => terminal.say(text));
        const lines = json.sources.map(
          ({ id, file, format, traces, isNew }) =>
            `${shortHash(id)}  ${file} (${format}, ${plural(traces, "trace")}${isNew ? "" : ", already stored"})`,
        );
        const total = `Read ${fileSize(json.bytesIn)}; the store grew by ${fileSize(json.bytesStored)}.`;
        return { json, text: () => [...lines, total].join("\n") };
      }),
    );
}
