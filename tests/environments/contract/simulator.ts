import { readFile, realpath, rm } from "node:fs/promises";
import { join } from "node:path";
import { vi } from "vitest";
import { packageFile } from "../../../core/base/system/package-files.ts";
import { eventLines, SECRET, type Subject } from "./subject.ts";

const call = (tool: string, given = {}) => JSON.stringify({ tool, arguments: given });

export async function simulator(): Promise<Subject> {
  const modules = await realpath(packageFile("node_modules"));
  const server = await readFile(new URL("server.mjs", import.meta.url));
  vi.stubEnv("LAB_KEY", SECRET);
  return {
    language: "mcp",
    pinnedBy: "files",
    takesWrites: true,
    queries: {
      all: call("events"),
      none: call("events", { note: "absent" }),
      wrong: [call("evens"), call("events", { note: 1 }), ""],
      writes: [call("forget")],
      now: call("now"),
    },
    holding: async (events) => ({
      definition: {
        engine: "simulator",
        command: ["node", "server.mjs", modules],
        mounts: [modules],
        secrets: ["LAB_KEY"],
        tables: undefined,
      },
      files: { "server.mjs": server, "evidence/events.ndjson": eventLines(events) },
    }),
    breakDown: (folder) => rm(join(folder, "server.mjs")),
    close() {},
  };
}
