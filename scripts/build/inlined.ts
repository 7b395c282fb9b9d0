import { readFile } from "node:fs/promises";
import type { BuildOptions, Plugin } from "esbuild";
import { packageFile } from "../../core/system/package-files.ts";

/** Nearly every command needs these, and finding their 200 files takes longer than Node's own start. */
const INLINED = ["canonicalize", "commander", "yaml", "zod"];

const inlining: Plugin = {
  name: "inlining",
  setup(build) {
    // `import` has Node scan CommonJS for its exports first, and `require` does not.
    build.onResolve({ filter: /^better-sqlite3$/, namespace: "file" }, ({ path }) => ({
      path,
      namespace: "required",
    }));
    build.onResolve({ filter: /./, namespace: "required" }, () => ({ external: true }));
    build.onLoad({ filter: /./, namespace: "required" }, ({ path }) => ({
      contents: `export default require("${path}");`,
    }));
    build.onResolve({ filter: /^[^./]/, namespace: "file" }, ({ path, kind }) =>
      kind === "entry-point" || INLINED.includes(path) ? undefined : { external: true },
    );
    // Only in this spelling can esbuild leave out what is unused, such as zod's translations.
    build.onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
      loader: "ts",
      contents: (await readFile(path, "utf8")).replace(
        'import { z } from "zod"',
        'import * as z from "zod"',
      ),
    }));
  },
};

/** Copies those packages into the bundle, and leaves all others to be imported. */
export const INLINING: BuildOptions = {
  plugins: [inlining],
  // commander and yaml are CommonJS, and require Node's own modules.
  banner: {
    js: 'import { createRequire as requireAt } from "node:module";\nconst require = requireAt(import.meta.url);',
  },
};

/** Their licences ask to be shipped with every copy. */
export async function inlinedLicences(): Promise<string> {
  const licenceOf = async (name: string): Promise<string> =>
    `==== ${name}\n\n${await readFile(packageFile("node_modules", name, "LICENSE"), "utf8")}`;
  return (await Promise.all(INLINED.map(licenceOf))).join("\n");
}
