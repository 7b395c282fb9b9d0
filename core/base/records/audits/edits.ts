import { diffArrays } from "diff";
import { MOST_INSERTED, type Edit } from "../../../../schemas/audit.ts";
import { unique } from "../../system/collections.ts";
import { isObject, type JsonObject } from "../../system/json.ts";

/** Not worth comparing with the whole value, which may be long. */
const SHORT_EDITS = 512;

type Path = Edit["path"];

/** Equal once written: a member that is undefined is none, and the order of members is free. */
export function isSameJson(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (Array.isArray(left) && Array.isArray(right))
    return left.length === right.length && left.every((item, at) => isSameJson(item, right[at]));
  if (!isObject(left) || !isObject(right)) return false;
  for (const name in left) if (!isSameJson(left[name], right[name])) return false;
  for (const name in right) if (left[name] === undefined && right[name] !== undefined) return false;
  return true;
}

/** The edits that turn one object into another. */
export function editsBetween(before: JsonObject, after: JsonObject, path: Path = []): Edit[] {
  return unique([...Object.keys(before), ...Object.keys(after)]).flatMap((name) =>
    editsAt([...path, name], before[name], after[name]),
  );
}

/** Edits within a value, or the whole new value if that is shorter. */
function editsAt(path: Path, before: unknown, after: unknown): Edit[] {
  if (isSameJson(before, after)) return [];
  const whole = [{ path, value: after }];
  let within: Edit[] | undefined;
  if (isObject(before) && isObject(after)) within = editsBetween(before, after, path);
  if (Array.isArray(before) && Array.isArray(after)) within = listEdits(path, before, after);
  if (!within) return whole;
  const { length } = JSON.stringify(within);
  return length < SHORT_EDITS || length < JSON.stringify(whole).length ? within : whole;
}

function listEdits(path: Path, before: unknown[], after: unknown[]): Edit[] | undefined {
  const parts = diffArrays(before, after, { comparator: isSameJson, maxEditLength: MOST_INSERTED });
  let at = 0;
  return parts?.flatMap(({ added, removed, value, count }) => {
    const edit = { path, at, remove: removed ? count : 0, insert: added ? value : [] };
    if (!removed) at += count;
    return added || removed ? edit : [];
  });
}

/** Changes `target`, and takes the edits' values into it. Throws if a path leads nowhere. */
export function applyEdits(target: JsonObject, edits: readonly Edit[]): void {
  for (const edit of edits) {
    if ("at" in edit) {
      const list = memberOf(target, edit.path);
      if (!Array.isArray(list)) throw new Error(`${edit.path.join(".")} is no list`);
      list.splice(edit.at, edit.remove, ...edit.insert);
    } else {
      Reflect.set(memberOf(target, edit.path.slice(0, -1)), edit.path.at(-1) ?? "", edit.value);
    }
  }
}

function memberOf(target: object, path: Path): object {
  return path.reduce((parent: object, name) => {
    const member: unknown = Object.hasOwn(parent, name) && Reflect.get(parent, name);
    if (typeof member === "object" && member !== null) return member;
    throw new Error(`there is no ${path.join(".")}`);
  }, target);
}
