// scripts/publish.mjs, with the real npm and a registry of the test's own.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { create } from "tar";
import { expect, onTestFinished, test } from "vitest";
import { publishedPackages } from "../scripts/published.mjs";
import { MEMBERS, ROOT } from "../test-support/workspace.js";

const packages = publishedPackages();

test("every public package is published, after those that it needs", () => {
  const names = packages.map(({ manifest }) => manifest.name);
  const expected = MEMBERS.filter(({ manifest }) => !manifest.private).map(({ manifest }) => manifest.name);
  expect(names.toSorted()).toEqual(expected.toSorted());
  for (const [place, { manifest }] of packages.entries())
    for (const needed of Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }))
      expect(names.indexOf(needed)).toBeLessThan(place);
});

test("a release that stopped is finished, with the workflow's identity and no stored token", async () => {
  const folder = mkdtempSync(join(tmpdir(), "svm-publish-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "package"));
  for (const { manifest, tarball } of packages) {
    const { name, version } = manifest;
    writeFileSync(join(folder, "package/package.json"), JSON.stringify({ name, version }));
    create({ file: join(folder, tarball), cwd: folder, sync: true, gzip: true }, ["package/package.json"]);
  }

  // One package has only an older version, and one is new.
  const { version } = packages[0].manifest;
  const stored = new Map(packages.map(({ manifest }) => [manifest.name, version]));
  stored.set("@svm/core", "0.0.0-old");
  stored.delete("@svm/cli");
  // With a private repository's identity, npm asks no other service for a signature.
  const identity = `a.${Buffer.from('{"repository_visibility":"private"}').toString("base64")}.b`;
  const uploads = [];
  const server = createServer(async (request, response) => {
    const name = decodeURIComponent(request.url).match(/@svm\/\w+/)?.[0];
    const { authorization } = request.headers;
    const answer = (body) => response.writeHead(body ? 200 : 404).end(JSON.stringify(body ?? {}));
    if (request.url.includes("/oidc/")) return answer(authorization === `Bearer ${identity}` ? { token: name } : null);
    if (request.method === "PUT") {
      uploads.push([name, (await json(request)).access, authorization]);
      return answer({});
    }
    const latest = stored.get(name);
    answer(latest && { name, "dist-tags": { latest }, versions: { [latest]: { name, version: latest } } });
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");

  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    GITHUB_ACTIONS: "true",
    NPM_ID_TOKEN: identity,
    npm_config_registry: `http://127.0.0.1:${server.address().port}`,
  };
  await promisify(execFile)(process.execPath, [`${ROOT}scripts/publish.mjs`, folder], { env });
  expect(uploads).toEqual([
    ["@svm/core", "public", "Bearer @svm/core"],
    ["@svm/cli", "public", "Bearer @svm/cli"],
  ]);
});
