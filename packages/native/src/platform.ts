import { closeSync, openSync, readSync } from "node:fs";

/** The name of the binary that this process can load, such as "darwin-arm64" or "linux-x64-musl". */
export function platformName(): string {
  const isMusl = process.platform === "linux" && usesMusl(process.execPath);
  return `${process.platform}-${process.arch}${isMusl ? "-musl" : ""}`;
}

/** A Linux program names its loader in its first page. A machine may have both C libraries, so its files don't tell. */
export function usesMusl(program: string): boolean {
  const page = Buffer.alloc(4096);
  try {
    const file = openSync(program, "r");
    readSync(file, page);
    closeSync(file);
  } catch {
    return false;
  }
  return page.includes("/ld-musl-");
}
