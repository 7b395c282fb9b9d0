import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import react from "@vitejs/plugin-react";
import { build } from "vite";
import { packageFile, packageVersion } from "../../core/base/system/package-files.ts";
import { describeApi } from "../../schemas/console/openapi.ts";

const FOLDER = packageFile("dist", "console");

export async function buildConsole(): Promise<void> {
  await buildPage();
  const description = JSON.stringify(describeApi(packageVersion()), null, 2);
  await writeFile(join(FOLDER, "openapi.json"), `${description}\n`);
}

/** One script and one style sheet, since each needs the token in its address. */
async function buildPage(): Promise<void> {
  await build({
    configFile: false,
    root: packageFile(),
    publicDir: false,
    logLevel: "warn",
    plugins: [react()],
    build: {
      outDir: FOLDER,
      cssCodeSplit: false,
      modulePreload: false,
      assetsInlineLimit: Infinity,
      reportCompressedSize: false,
      chunkSizeWarningLimit: 1500,
      license: { fileName: "third-party-licences.md" },
      rolldownOptions: {
        input: packageFile("console", "page", "main.tsx"),
        output: {
          codeSplitting: false,
          entryFileNames: "console.js",
          assetFileNames: "console[extname]",
        },
      },
    },
  });
}
