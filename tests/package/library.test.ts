import { expect, test } from "vitest";
import { packageFile } from "../../core/base/system/package-files.ts";
import { readLibrary } from "./library-types.ts";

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
