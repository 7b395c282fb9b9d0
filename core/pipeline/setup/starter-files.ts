import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { MERGE_ATTRIBUTES } from "../../dataset/merging/register.ts";
import { formatSigner } from "../../base/records/allowed-signers.ts";
import { unlessMissing } from "../../base/system/files.ts";
import { schemaComment } from "../../base/workspace/editor-schemas.ts";
import { SETTINGS_FILE, SIGNERS_FILE } from "../../base/workspace/layout.ts";
import {
  ID_FILE,
  STATE_FOLDER,
  writeWorkspaceFile,
  type Workspace,
} from "../../base/workspace/workspace.ts";

const SETTINGS = `# How work is done here. Everything is optional, and none of it is part of a dataset's hash.
version: 1

# Without an address, a local Temporal server runs for as long as a command needs it.
# temporal:
#   address: temporal.example.com:7233
#   namespace: benchmarks
`;

const SIGNERS_HEADER = `# Who may sign here, in OpenSSH's allowed-signers format. Roles are namespaces.
# Change it with \`groundseal signers add\`, \`retire\` and \`revoke\`.
`;

const ATTRIBUTES = ["datasets/** -text", "certifications/** -text", `/${SIGNERS_FILE} -text`];

/** Writes what a workspace lacks, keeps what it has, and returns the paths that changed. */
export async function writeStarterFiles(
  workspace: Workspace,
  maintainer: { name: string; publicKey: string },
): Promise<string[]> {
  const firstSigner = formatSigner(maintainer.name, "maintainer", maintainer.publicKey);
  const edits: Record<string, (text: string) => string> = {
    ".gitattributes": (text) =>
      withLines(
        withLines(
          text,
          "# Hashes and signatures cover exact bytes, so git must not convert line endings.",
          ATTRIBUTES,
        ),
        "# These merge by case, label and signer, in a clone where `groundseal init` has run.",
        MERGE_ATTRIBUTES,
      ),
    ".gitignore": (text) =>
      withLines(text, "# The store, Temporal's file and logs.", [`${STATE_FOLDER}/`]),
    [SETTINGS_FILE]: (text) => text || schemaComment(SETTINGS_FILE, "settings") + SETTINGS,
    // Nobody joins a workspace that has signers by running `init` in it.
    [SIGNERS_FILE]: (text) =>
      /^\s*[^#\s]/m.test(text) ? text : withLines(text, SIGNERS_HEADER.trim(), [firstSigner]),
    // Last, so that a folder is a workspace only once it is whole.
    [ID_FILE]: (text) => (text.trim() ? text : `${workspace.id}\n`),
  };
  const written: string[] = [];
  for (const [path, edit] of Object.entries(edits)) {
    const before = (await unlessMissing(readFile(join(workspace.root, path)))) ?? Buffer.alloc(0);
    const text = before.toString();
    const addition = edit(text).slice(text.length);
    if (addition === "") continue;
    await writeWorkspaceFile(workspace, path, Buffer.concat([before, Buffer.from(addition)]));
    written.push(path);
  }
  return written;
}

function withLines(text: string, comment: string, wanted: string[]): string {
  const present = new Set(text.split("\n").map((line) => line.trim()));
  const missing = wanted.filter((line) => !present.has(line));
  if (missing.length === 0) return text;
  const separator = text === "" || text.endsWith("\n") ? "" : "\n";
  return `${text}${separator}${[comment, ...missing].join("\n")}\n`;
}
