import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { packageFile } from "../../core/base/system/package-files.ts";
import { readLibrary } from "./read-library.ts";
import { breaksBetween, currentSurface } from "./surface.ts";

/** A caller gets these from one function and hands them to another, or walks them by inference. */
const OPAQUE = [
  "Dataset",
  "DraftOf",
  "Engine",
  "Environment",
  "GradedCase",
  "Judge",
  "LinkSource",
  "Query",
  "SigmaRule",
  "Situation",
  "Trust",
  "Workspace",
];

const library = readLibrary(packageFile());

test("the library exports every type that its functions take and return", () => {
  expect(library.unexportedTypes(OPAQUE)).toEqual([]);
});

test("every command, flag, export, route, MCP tool and schema of release 0.1 is still there", async () => {
  // Recorded from commit a9ce409. Never make it anew.
  const file = packageFile("tests", "fixtures", "release-0.1", "surface.json");
  const released = JSON.parse(await readFile(file, "utf8"));
  expect(breaksBetween(released, await currentSurface(library))).toEqual([]);
});

test("a lost offer and a new requirement are breaks, and the reverse is none", () => {
  const wide = {
    run: { offers: ["--all", "--case"], requires: [] },
    log: { offers: [], requires: [] },
  };
  const narrow = { run: { offers: ["--case"], requires: ["--case"] } };
  expect(breaksBetween(wide, narrow)).toEqual([
    "run no longer offers --all",
    "run now requires --case",
    "log is gone",
  ]);
  expect(breaksBetween(narrow, wide)).toEqual([]);
});
