/** Something costly that the checks of one grading share, such as an engine. */
export interface Resource<Value> {
  open(): Value;
  close?(value: Value): Promise<void> | void;
}

export interface Resources {
  /** Opens the resource at its first use under this name. */
  use<Value>(name: string, resource: Resource<Value>): Value;
  isOpen(name: string): boolean;
  close(): Promise<void>;
}

export function openResources(): Resources {
  const opened = new Map<string, { value: unknown; close: () => Promise<void> | void }>();
  return {
    use<Value>(name: string, resource: Resource<Value>): Value {
      const known = opened.get(name);
      if (known) return known.value as Value;
      const value = resource.open();
      opened.set(name, { value, close: () => resource.close?.(value) });
      return value;
    },
    isOpen: (name) => opened.has(name),
    async close() {
      for (const { close } of [...opened.values()].reverse()) await close();
    },
  };
}

export async function withResources<Result>(
  work: (resources: Resources) => Promise<Result>,
): Promise<Result> {
  const resources = openResources();
  try {
    return await work(resources);
  } finally {
    await resources.close();
  }
}
