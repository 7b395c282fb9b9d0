import { roleOf, toolNameOf, type Role } from "./gen-ai-span.ts";
import type { OtelSpan } from "./otel-spans.ts";

export interface SpanNode {
  span: OtelSpan;
  role: Role;
  parent?: SpanNode;
  /** The nearest span above it that has a role. */
  holder?: SpanNode;
  /** Within a tool call, a model or an agent does not speak for the run. */
  isDelegated: boolean;
}

/** A trace's spans in order of time, each after its parent, and each call in one span only. */
export function spanTree(spans: OtelSpan[]): SpanNode[] {
  const nodes = new Map<OtelSpan, SpanNode>();
  const byId = new Map(spans.map((span) => [span.id ?? span.place, span]));
  for (const span of spans.toSorted((one, other) => (one.start ?? 0) - (other.start ?? 0))) {
    // Clocks differ between hosts, so a child may seem to start before its parent.
    const line = new Set<OtelSpan>();
    let next: OtelSpan | undefined = span;
    for (; next && !nodes.has(next) && !line.has(next); next = byId.get(next.parentId ?? "")) {
      line.add(next);
    }
    let parent = next && nodes.get(next);
    for (const member of [...line].reverse()) {
      parent = nodeOf(member, parent);
      nodes.set(member, parent);
    }
  }
  mergeRepeats([...nodes.values()]);
  return [...nodes.values()];
}

function nodeOf(span: OtelSpan, parent: SpanNode | undefined): SpanNode {
  const holder = parent?.role === "none" ? parent.holder : parent;
  const isDelegated = parent !== undefined && (parent.isDelegated || parent.role === "tool");
  return { span, role: roleOf(span), parent, holder, isDelegated };
}

/** A framework and the client under it each record the same call. The innermost stands for it. */
function mergeRepeats(nodes: SpanNode[]): void {
  const repeats = new Map<SpanNode, SpanNode[]>();
  for (const node of nodes) {
    const { holder, role, span } = node;
    if (holder?.role !== role) continue;
    if (role === "model" || (role === "tool" && toolNameOf(span) === toolNameOf(holder.span))) {
      repeats.set(holder, [...(repeats.get(holder) ?? []), node]);
    }
  }
  for (const [outer, [inner, ...others]] of repeats) {
    outer.role = "none";
    if (!inner || others.length > 0) continue;
    inner.span.attributes = { ...outer.span.attributes, ...inner.span.attributes };
    if (inner.span.events.length === 0) inner.span.events = outer.span.events;
  }
}
