import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { extname, join, resolve, sep } from "node:path";
import type { Browser } from "playwright-core";

const executablePath = process.env.SVM_CHROMIUM ?? "/usr/bin/chromium";

/** Tests that need Chromium are skipped without it, unless SVM_TEST_ALL demands every test. */
export const lacksBrowser: boolean = !process.env.SVM_TEST_ALL && !existsSync(executablePath);

/** Playwright is imported here, since most users of `lacksBrowser` never need it. */
export async function launchBrowser(args: string[] = []): Promise<Browser> {
  const { chromium } = await import("playwright-core");
  return chromium.launch({ executablePath, args });
}

const FIREFOX = "/usr/bin/firefox-esr";

export const lacksFirefox: boolean = !process.env.SVM_TEST_ALL && !existsSync(FIREFOX);

/** With the site as its proxy, Firefox's own requests stay on this machine. */
function firefoxPrefs(url: string): Record<string, string | number | boolean> {
  const { hostname, port } = new URL(url);
  return {
    "network.proxy.type": 1,
    "network.proxy.http": hostname,
    "network.proxy.http_port": Number(port),
    "network.proxy.ssl": hostname,
    "network.proxy.ssl_port": Number(port),
    "network.proxy.failover_direct": false,
    "network.proxy.allow_bypass": false,
    "network.dns.disabled": true,
    "network.connectivity-service.enabled": false,
  };
}

/** Drives the system's Firefox over WebDriver BiDi, under which a worker that starts another hangs a few times in a hundred. */
export async function launchFirefox(site: Site, downloadsPath?: string): Promise<Browser> {
  const { firefox } = await import("playwright-core");
  const firefoxUserPrefs = firefoxPrefs(site.url);
  return firefox.launch({ channel: "moz-firefox", executablePath: FIREFOX, firefoxUserPrefs, downloadsPath });
}

/** Opens the site in a Firefox that nothing drives. Returns the function that closes it. */
export function openInFirefox(url: string): () => Promise<void> {
  const profile = mkdtempSync(join(tmpdir(), "svm-firefox-"));
  const prefs = Object.entries(firefoxPrefs(url)).map(
    ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});`,
  );
  writeFileSync(join(profile, "user.js"), prefs.join("\n"));
  const firefox = spawn(FIREFOX, ["--headless", "--no-remote", "--profile", profile, url], { stdio: "ignore" });
  const closed = once(firefox, "close");
  return async () => {
    firefox.kill();
    await closed;
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  };
}

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".css": "text/css",
  ".json": "application/json",
  ".svg": "image/svg+xml",
};

export interface Site {
  /** The folder's address, ending in a slash. */
  readonly url: string;
  close(): Promise<void>;
}

export interface Hosting {
  readonly prefix?: string;
  readonly headers?: Record<string, string>;
  /** Sees each file's request, and gives what is sent in the file's place. */
  readonly edit?: (url: URL, body: Buffer) => Buffer | string;
}

/** A plain static host on a free loopback port, with the folder under `prefix` and `headers` on every response. */
export async function serveFolder(
  folder: string,
  { prefix = "/", headers = {}, edit = (_, body) => body }: Hosting = {},
): Promise<Site> {
  const root = resolve(folder);
  const base = `/${prefix}/`.replace(/\/+/g, "/");
  const server = createServer(async (request, response) => {
    try {
      const url = new URL(request.url ?? "/", "http://localhost");
      const path = decodeURIComponent(url.pathname);
      const file = join(root, path.slice(base.length), path.endsWith("/") ? "index.html" : "");
      if (!path.startsWith(base) || !file.startsWith(root + sep)) throw new Error("outside the site");
      const body = edit(url, await readFile(file));
      response.writeHead(200, { "Content-Type": TYPES[extname(file)] ?? "application/octet-stream", ...headers });
      response.end(body);
    } catch {
      response.writeHead(404, headers).end();
    }
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${base}`,
    close: () =>
      new Promise((closed) => {
        server.close(() => closed());
        server.closeAllConnections();
      }),
  };
}
