import { existsSync } from "node:fs";
import react from "@vitejs/plugin-react";
import { build } from "vite";
import { packageFile } from "../../core/system/package-files.ts";

/** One script and one style sheet, since each needs the token in its address. */
export async function buildConsole(): Promise<void> {
  const input = packageFile("console", "page", "main.tsx");
  if (!existsSync(input)) return;
  await build({
    configFile: false,
    root: packageFile(),
    publicDir: false,
    logLevel: "warn",
    plugins: [react()],
    build: {
      outDir: packageFile("dist", "console"),
      cssCodeSplit: false,
      modulePreload: false,
      assetsInlineLimit: Infinity,
      reportCompressedSize: false,
      chunkSizeWarningLimit: 1500,
      license: { fileName: "third-party-licences.md" },
      rolldownOptions: {
        input,
        output: {
          codeSplitting: false,
          entryFileNames: "console.js",
          assetFileNames: "console[extname]",
        },
      },
    },
  });
}
