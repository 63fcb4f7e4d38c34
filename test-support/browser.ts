import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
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

/** Drives the system's Firefox over WebDriver BiDi. With the site as its proxy, Firefox's own requests stay on this machine. */
export async function launchFirefox(site: Site, downloadsPath?: string): Promise<Browser> {
  const { firefox } = await import("playwright-core");
  const { hostname, port } = new URL(site.url);
  const firefoxUserPrefs = {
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
  return firefox.launch({ channel: "moz-firefox", executablePath: FIREFOX, firefoxUserPrefs, downloadsPath });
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

/** A plain static host on a free loopback port, with the folder under `prefix` and `headers` on every response. */
export async function serveFolder(
  folder: string,
  { prefix = "/", headers = {} }: { prefix?: string; headers?: Record<string, string> } = {},
): Promise<Site> {
  const root = resolve(folder);
  const base = `/${prefix}/`.replace(/\/+/g, "/");
  const server = createServer(async (request, response) => {
    try {
      const path = decodeURIComponent(new URL(request.url ?? "/", "http://localhost").pathname);
      const file = join(root, path.slice(base.length), path.endsWith("/") ? "index.html" : "");
      if (!path.startsWith(base) || !file.startsWith(root + sep)) throw new Error("outside the site");
      const body = await readFile(file);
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
