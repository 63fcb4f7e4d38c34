// `#native` everywhere but in Node.

export function locateNative(): string | undefined {
  return undefined;
}
