import { once } from "node:events";
import { createReadStream } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { chromium } from "playwright-core";
import { checkReply, type Session } from "../session.js";
import { median } from "../statistics.js";
import { figure, printTable } from "../table.js";
import type { Reply } from "../trial.js";
import { computeReference, type Prepared, prepare } from "../workloads.js";

const ISOLATION = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

async function serve({ folder }: Prepared, isIsolated: boolean): Promise<Server> {
  const server = createServer(({ url = "/" }, response) => {
    const isScript = url === "/page.js";
    response.writeHead(200, {
      "Content-Type": isScript ? "text/javascript" : "text/html",
      ...(isIsolated && ISOLATION),
    });
    if (isScript) createReadStream(new URL("page.js", import.meta.url)).pipe(response);
    else if (/^\/(train|test)\.\w+$/.test(url)) createReadStream(folder + url).pipe(response);
    else response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

async function runOnce(
  executablePath: string,
  server: Server,
  problem: Prepared,
): Promise<Reply & { version: string }> {
  const browser = await chromium.launch({ executablePath });
  try {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    const run = (sent: Prepared): Promise<Reply> =>
      new Promise((resolve, reject) => {
        const worker = new Worker("page.js", { type: "module" });
        worker.onmessage = ({ data }): void => resolve(data);
        worker.onerror = ({ message }): void => reject(new Error(message));
        worker.postMessage(sent);
      });
    return { ...(await page.evaluate(run, problem)), version: browser.version() };
  } finally {
    await browser.close();
  }
}

/** The first `fitAsync` in a fresh browser, on a page that is cross-origin isolated and on one that is not. */
export async function browserSuite(session: Session, executablePath: string): Promise<void> {
  const rows: string[][] = [];
  let version = "";
  for (const workload of session.workloads) {
    const problem = prepare(workload, session.scratch);
    const reference = workload.reference ?? computeReference(workload);
    const row = [workload.name];
    for (const isIsolated of [true, false]) {
      const server = await serve(problem, isIsolated);
      const replies: Awaited<ReturnType<typeof runOnce>>[] = [];
      try {
        while (replies.length < session.runs) replies.push(await runOnce(executablePath, server, problem));
      } finally {
        server.close();
      }
      for (const reply of replies) checkReply(session, `${workload.name} in Chromium`, reply, reference, problem);
      version = replies[0].version;
      row.push(...(["fit", "predict"] as const).map((what) => figure(median(replies.map((reply) => reply[what])))));
    }
    rows.push(row);
  }
  printTable(`Seconds in Chromium ${version}`, ["", "fit, isolated", "predict", "fit, not isolated", "predict"], rows);
}
