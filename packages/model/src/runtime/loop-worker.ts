// The program of a worker that only helps with predictions. scripts/inline-worker.mjs turns it into a string.

import { serveLoops } from "@svm/linalg/internal";
import { nodeParentPort } from "./host.js";
import type { LoopMessage } from "./pool.js";

const serve = ({ request, threadIndex }: LoopMessage): void => serveLoops(request, threadIndex);
const parentPort = nodeParentPort();

if (parentPort) parentPort.on("message", serve);
else self.onmessage = (event: MessageEvent<LoopMessage>): void => serve(event.data);
