import { join } from "node:path";
import ts from "typescript";

export type Library = ReturnType<typeof readLibrary>;

/** What a package's index.ts exports, read from its source alone, which takes no type check. */
export function readLibrary(root: string) {
  const entry = join(root, "index.ts");
  const options = { noLib: true, types: [], module: ts.ModuleKind.NodeNext };
  const host = ts.createCompilerHost(options);
  const fileExists = (file: string) => !file.includes("node_modules") && host.fileExists(file);
  const program = ts.createProgram([entry], options, { ...host, fileExists });
  const checker = program.getTypeChecker();
  const resolve = (symbol: ts.Symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const index = checker.getSymbolAtLocation(program.getSourceFile(entry)!)!;
  const exported = checker.getExportsOfModule(index);

  function kindOf(symbol: ts.Symbol): string {
    const isType = symbol.declarations?.some(ts.isTypeOnlyImportOrExportDeclaration);
    return isType || !(resolve(symbol).flags & ts.SymbolFlags.Value) ? "type" : "value";
  }

  /** The project's own types that a declaration's signature or members name. */
  function typesNamedBy(node: ts.Node): ts.Symbol[] {
    // `Pick<T, …>` and `T[…]` hand over a part of T, and never T itself.
    if (ts.isBlock(node) || ts.isIndexedAccessTypeNode(node)) return [];
    if (ts.isVariableDeclaration(node)) return node.type ? typesNamedBy(node.type) : [];
    if (node.getFirstToken()?.getText() === "Pick") return [];
    const name = ts.isTypeReferenceNode(node) && node.typeName;
    const symbol = name && checker.getSymbolAtLocation(name);
    const found = symbol ? [resolve(symbol)] : [];
    ts.forEachChild(node, (child) => void found.push(...typesNamedBy(child)));
    return found.filter(({ declarations }) => declarations?.some(isNamedType));
  }

  /** The members of a base interface are members of the one that extends it. */
  function withBases(node: ts.Declaration): ts.Declaration[] {
    const bases = ts.isInterfaceDeclaration(node) ? (node.heritageClauses?.[0]?.types ?? []) : [];
    const symbols = bases.flatMap(
      ({ expression }) => checker.getSymbolAtLocation(expression) ?? [],
    );
    return [
      node,
      ...symbols.flatMap((base) => resolve(base).declarations ?? []).flatMap(withBases),
    ];
  }

  return {
    exports: exported.map((symbol) => `${kindOf(symbol)} ${symbol.name}`).sort(),
    /** Types that exports name and that are not exported. It does not look inside `opaque` ones. */
    unexportedTypes(opaque: string[]): string[] {
      const known = new Set(exported.map(resolve));
      const missing: string[] = [];
      for (const user of known) {
        if (opaque.includes(user.name)) continue;
        for (const type of (user.declarations ?? []).flatMap(withBases).flatMap(typesNamedBy)) {
          if (!known.has(type))
            missing.push(`${type.name} (${fileOf(type).slice(root.length)}), in ${user.name}`);
          known.add(type);
        }
      }
      return missing;
    },
  };
}

function isNamedType(node: ts.Declaration): boolean {
  return ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);
}

function fileOf({ declarations = [] }: ts.Symbol): string {
  return declarations[0]?.getSourceFile().fileName ?? "";
}
