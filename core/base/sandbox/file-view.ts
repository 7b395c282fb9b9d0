import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { unique } from "../system/collections.ts";
import { isWithin, realPaths } from "./private-paths.ts";

/** Programs and their libraries. Of /etc, only what they need to start. */
const SYSTEM = [
  ...["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"],
  ...["alternatives", "ld.so.cache", "passwd", "group", "hosts", "nsswitch.conf", "os-release"]
    .concat("ssl/certs", "ssl/openssl.cnf", "pki/tls/certs", "pki/ca-trust")
    .map((name) => `/etc/${name}`),
];

interface Layer {
  path: string;
  kind: "shown" | "hidden";
}

/**
 * The arguments that make bwrap show the system, Node and the mounts, read-only. Where one of
 * them holds a hidden folder, an empty one covers it. The deeper path always wins.
 */
export function fileView(mounts: readonly string[], hidden: readonly string[]): string[] {
  const named = [...SYSTEM, ...mounts];
  const layers: Layer[] = [
    ...unique(realPaths([...named, ...nodeFiles()])).map((path) => ({
      path,
      kind: "shown" as const,
    })),
    ...unique(realPaths(hidden)).map((path) => ({ path, kind: "hidden" as const })),
  ].sort((left, right) => left.path.length - right.path.length);

  const laid: Layer[] = [];
  const isShown = (path: string): boolean =>
    laid.findLast((layer) => isWithin(layer.path, path))?.kind === "shown";
  for (const layer of layers) {
    if (isShown(layer.path) !== (layer.kind === "shown")) laid.push(layer);
  }

  const links = unique(named).filter((path) => !isShown(path));
  return [
    ...laid.flatMap(({ path, kind }) =>
      kind === "shown" ? ["--ro-bind", path, path] : ["--tmpfs", path],
    ),
    ...links
      .filter((path) => !links.some((other) => other !== path && isWithin(other, path)))
      .flatMap((path) => realPaths([path]).flatMap((real) => ["--symlink", real, path])),
  ];
}

/** Node itself, and the libraries that were installed beside it, as conda and Homebrew do. */
function nodeFiles(): string[] {
  const libraries = readFileSync("/proc/self/maps", "utf8").match(/\/.*\.so[.\d]*$/gm) ?? [];
  const folders = libraries.filter((file) => !file.includes("/node_modules/")).map(dirname);
  return [process.execPath, ...folders];
}
