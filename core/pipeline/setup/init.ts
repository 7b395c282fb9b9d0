import { randomUUID } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Initialisation } from "../../../schemas/signers.ts";
import { GroundsealError } from "../../base/errors.ts";
import {
  askGit,
  findRepository,
  git,
  ID_FILE,
  identityFallback,
  readConfig,
  readWorkspaceFile,
  schemaComment,
  SETTINGS_FILE,
  SIGNERS_FILE,
  STATE_FOLDER,
  workspaceAt,
  writeEditorSchemas,
  writeWorkspaceFile,
  type Workspace,
} from "../../base/workspace.ts";
import { MERGE_ATTRIBUTES, registerMergeDriver } from "../../dataset/editing.ts";
import {
  checkSignerName,
  defaultKeyFile,
  findKey,
  findSignerName,
  formatSigner,
  makeKey,
  parseSigners,
  publicKeyOf,
  readTrust,
  type SignerOptions,
} from "../../base/records.ts";
import { unique } from "../../base/values.ts";
import { readTextIfPresent } from "../../base/system.ts";

export interface InitOptions extends SignerOptions {
  /** Sign under this address here. It becomes the repository's user.email. */
  email?: string;
  /** Make a repository even if the folder lies inside another. */
  ownRepository?: boolean;
}

/** Makes a folder a workspace, with you as its first maintainer. Running it again changes nothing. */
export async function initWorkspace(
  folder: string,
  options: InitOptions = {},
): Promise<Initialisation> {
  const root = resolve(folder);
  const nearest = nearestFolder(root);
  const name = await maintainerName(nearest, options);
  const foundKey = await findKey(nearest, options);
  const keyFile = foundKey ?? defaultKeyFile();
  if (!foundKey) await makeKey(keyFile, name);
  const publicKey = await publicKeyOf(keyFile);

  await mkdir(root, { recursive: true });
  const madeRepository = await needsRepository(root, options);
  if (madeRepository) await makeRepository(root);
  if ((await readConfig(root, "user.email")) !== name)
    await git(root, ["config", "user.email", name]);

  const id = (await readTextIfPresent(join(root, ID_FILE)))?.trim() || randomUUID();
  const workspace = workspaceAt(root, id);
  const written = await writeStarterFiles(workspace, { name, publicKey });
  await writeEditorSchemas(workspace);
  await registerMergeDriver(root);
  if (madeRepository && written.length > 0) await commitFirst(root, written, name);

  const entries = parseSigners((await readTrust(workspace)).allowedSigners).filter(
    (entry) => entry.names.includes(name) && entry.publicKey === publicKey,
  );
  const roles = unique(entries.flatMap((entry) => entry.roles));
  return { root, id, signer: name, keyFile, roles, madeRepository, madeKey: !foundKey, written };
}

/** Settings are read from here, so that nothing is made until they are known to be usable. */
function nearestFolder(path: string): string {
  if (!existsSync(path)) return nearestFolder(dirname(path));
  if (statSync(path).isDirectory()) return path;
  throw new GroundsealError("invalid-input", `${path} is a file, not a folder.`, "Name a folder.");
}

async function maintainerName(folder: string, { email }: InitOptions): Promise<string> {
  const name = email ?? (await findSignerName(folder));
  if (name !== undefined) return checkSignerName(name);
  throw new GroundsealError(
    "usage",
    "git has no user.email, which is the name that you sign under.",
    "Add --email you@example.com, or set it with `git config --global user.email you@example.com`.",
  );
}

async function needsRepository(root: string, { ownRepository }: InitOptions): Promise<boolean> {
  const repository = await findRepository(root);
  if (!repository) return true;
  if (repository.prefix === "") return false;
  // A repository that ignores this folder would never hold its records.
  return ownRepository === true || (await askGit(root, ["check-ignore", ID_FILE])) !== undefined;
}

async function makeRepository(root: string): Promise<void> {
  const branch = (await readConfig(root, "init.defaultBranch")) || "main";
  await git(root, ["init", "--quiet", `--initial-branch=${branch}`]);
}

async function commitFirst(root: string, paths: string[], email: string): Promise<void> {
  const env = await identityFallback(root, email);
  await git(root, ["update-index", "--add", "--", ...paths]);
  const tree = await git(root, ["write-tree"]);
  const commit = await git(root, ["commit-tree", "-m", "Make a groundseal workspace", tree], {
    env,
  });
  await git(root, ["update-ref", "HEAD", commit], { env });
}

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
async function writeStarterFiles(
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
    const before = (await readWorkspaceFile(workspace, path)) ?? Buffer.alloc(0);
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
