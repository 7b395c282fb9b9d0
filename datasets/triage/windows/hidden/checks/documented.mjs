// A dataset's own check: the Sigma rule has the keys that tell an analyst what it is for.
export default function ({ output, options }) {
  // The rule is usually inside a JSON string, where a line begins after `"` or `\n`.
  const has = (key) => new RegExp(String.raw`(^|\\n|")${key}\\?"?: *\S`, "m").test(output);
  const missing = options.keys.filter((key) => !has(key));
  return missing.length === 0
    ? { outcome: "pass" }
    : { outcome: "fail", reason: `The rule has no ${missing.join(" and no ")}.` };
}
