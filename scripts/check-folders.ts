// Refuses cycles between folders, which dependency-cruiser's own rule misses when they pass through
// subfolders. At each level of the tree, a folder counts as all that lies in it.
import { cruise, type ICruiseResult } from "dependency-cruiser";

/** For each file or folder, the siblings that it imports, each with one import that shows it. */
type Graph = Map<string, Map<string, string>>;

// worker.ts belongs to temporal/, which starts it and which it calls.
const { output } = await cruise(["index.ts", "activities", "cli", "console", "core", "workflows"], {
  exclude: "node_modules|^worker\\.ts$",
  tsPreCompilationDeps: true,
});
const cycle = findCycle(siblingGraph(output as ICruiseResult));
if (cycle) {
  console.error(["These imports make a cycle between folders:", ...cycle].join("\n  "));
  process.exitCode = 1;
}

function siblingGraph({ modules }: ICruiseResult): Graph {
  const graph: Graph = new Map();
  for (const { source, dependencies } of modules) {
    for (const { resolved } of dependencies) {
      const [from, to] = [source.split("/"), resolved.split("/")];
      const depth = from.findIndex((name, index) => name !== to[index]) + 1;
      const importer = from.slice(0, depth).join("/");
      const imported = graph.get(importer) ?? new Map<string, string>();
      graph.set(importer, imported.set(to.slice(0, depth).join("/"), `${source} → ${resolved}`));
    }
  }
  return graph;
}

function findCycle(graph: Graph): string[] | undefined {
  const cleared = new Set<string>();
  const search = (node: string, path: string[], imports: string[]): string[] | undefined => {
    if (path.includes(node)) return imports.slice(path.indexOf(node));
    if (cleared.has(node)) return undefined;
    for (const [next, example] of graph.get(node) ?? []) {
      const found = search(next, [...path, node], [...imports, example]);
      if (found) return found;
    }
    cleared.add(node);
    return undefined;
  };
  return [...graph.keys()].map((node) => search(node, [], [])).find((found) => found);
}
