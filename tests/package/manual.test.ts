import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Command } from "commander";
import { expect, test } from "vitest";
import { programFor } from "../../cli/program.ts";
import * as library from "../../index.ts";
import { packageFile } from "../../core/base/system/package-files.ts";

const MANUAL = readdirSync(packageFile("docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);
const PAGES = ["README.md", ...MANUAL];
const PROGRAM = programFor([]);
const FENCED = /^```(\w*)\n([^]*?)^```/gm;

const read = (page: string) => readFileSync(packageFile(page), "utf8");
const proseOf = (page: string) => read(page).replace(FENCED, "");
const captures = (text: string, pattern: RegExp) =>
  [...text.matchAll(pattern)].map(([, captured = ""]) => captured);

/** What follows each `groundseal` that begins a shell command. */
function invocationsIn(shell: string): string[] {
  const plain = shell.replaceAll("\\\n", " ").replace(/"[^"]*"|'[^']*'/g, "TEXT");
  return captures(plain, /(?:^|&&) *groundseal ([^\n#|&]+)/gm);
}

function invocationsOn(page: string): string[] {
  const scripts = [...read(page).matchAll(FENCED)]
    .filter(([, language]) => language === "sh")
    .map(([, , script = ""]) => script);
  const inline = captures(proseOf(page), /`([^`]+)`/g).map((code) => code.replaceAll("\n", " "));
  return [...scripts, ...inline].flatMap(invocationsIn);
}

function examplesOf(command: Command): string[] {
  let help = "";
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  return [...invocationsIn(help), ...command.commands.flatMap(examplesOf)];
}

function unknownWordsIn(invocation: string): string[] {
  const words = invocation.replace(/^-C \S+/, "").match(/[^\s[\]]+/g) ?? [];
  let command = PROGRAM;
  while (command.commands.length > 0 && words[0]?.startsWith("-") === false) {
    const name = words.shift();
    const named = command.commands.find((each) => each.name() === name);
    if (!named) return [`${name} in: ${invocation}`];
    command = named;
  }
  const options = [...PROGRAM.options, ...command.options];
  const flags = ["--help", ...options.flatMap(({ short, long }) => [short, long])];
  return words
    .filter((word) => /^--?[a-z]/i.test(word) && !flags.includes(word))
    .map((flag) => `${flag} in: ${invocation}`);
}

function anchorsOf(page: string): string[] {
  return captures(proseOf(page), /^#+ (.+)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

function leadsNowhere(page: string, link: string): boolean {
  const [path, anchor] = link.split("#");
  const target = path ? join(dirname(page), path) : page;
  if (!existsSync(packageFile(target))) return true;
  return anchor !== undefined && !anchorsOf(target).includes(anchor);
}

test("a command or flag that does not exist is noticed", () => {
  const shell = "cd x && groundseal approve pin d\ngroundseal -C x grade d \\\n --fresh --new # -z";
  expect(invocationsIn(shell).flatMap(unknownWordsIn)).toEqual([
    expect.stringMatching(/^pin in/),
    expect.stringMatching(/^--new in/),
  ]);
});

test("every command and flag that the manual shows exists", () => {
  const invocations = PAGES.flatMap(invocationsOn);
  expect(invocations.length).toBeGreaterThan(100);
  expect(invocations.flatMap(unknownWordsIn)).toEqual([]);
});

test("every command and flag in the examples of --help exists", () => {
  const invocations = examplesOf(programFor([]));
  expect(invocations.length).toBeGreaterThan(50);
  expect(invocations.flatMap(unknownWordsIn)).toEqual([]);
});

test("every link leads to a file, and to a heading if it names one", () => {
  const broken = PAGES.flatMap((page) =>
    captures(proseOf(page), /\]\((?!https?:)([^)]+)\)/g)
      .filter((link) => leadsNowhere(page, link))
      .map((link) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test("the README's table lists every page once", () => {
  const listed = captures(read("README.md"), /^\| \[.*?\]\((docs\/.*?)\)/gm);
  expect(listed.sort()).toEqual([...MANUAL].sort());
});

test("the architecture page gives every area of core/ a job", () => {
  const table = /Inside `core\/`.*\n\n((?:\|.*\n)+)/.exec(read("docs/architecture.md"))?.[1] ?? "";
  const folders = readdirSync(packageFile("core"), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name);
  expect(captures(table, /`(\w+)`/g).sort()).toEqual(folders.sort());
});

test("the library page describes every value that the package exports", () => {
  const code = captures(proseOf("docs/library.md"), /`(\w+)[(`]/g);
  const values = Object.keys(library);
  expect(values).toContain("openWorkspace");
  expect(values.filter((name) => !code.includes(name))).toEqual([]);
});

test("every type that the library page names is exported", () => {
  const spans = captures(proseOf("docs/library.md"), /`([^`]+)`/g).join(" ");
  const exported = new Set(read("index.ts").match(/\w+(?=,| \})/g));
  const types = captures(spans, /\b([A-Z][a-z]\w+)/g);
  expect(types).toContain("Workspace");
  expect(types.filter((name) => !exported.has(name))).toEqual([]);
});
