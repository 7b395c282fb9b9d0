import { shortHash } from "../../core/base/data.ts";
import { fileSize, plural } from "../../core/base/values.ts";
import { ingestFiles } from "../../core/results/traces.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction(async ({ workspace, args, terminal }) => {
  const json = await ingestFiles(await workspace.store(), args, (text) => terminal.say(text));
  const lines = json.sources.map(
    ({ id, file, format, traces, isNew }) =>
      `${shortHash(id)}  ${file} (${format}, ${plural(traces, "trace")}${isNew ? "" : ", already stored"})`,
  );
  const total = `Read ${fileSize(json.bytesIn)}; the store grew by ${fileSize(json.bytesStored)}.`;
  return { json, text: () => [...lines, total].join("\n") };
});
