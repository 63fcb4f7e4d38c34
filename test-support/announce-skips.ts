import { lacksNative } from "./backends.js";
import { lacksBrowser, lacksFirefox } from "./browser.js";
import { lacksSharedData, sharedPath } from "./data.js";
import { lacksGpu } from "./gpu.js";
import { lacksLibsvm } from "./libsvm.js";
import { lacksRedis } from "./redis.js";

export default function announceSkips() {
  if (lacksSharedData) console.log(`Skipping the tests on public data sets: ${sharedPath("data")} is not there.`);
  if (lacksNative) console.log("Skipping the tests of @svm/native, which is not built: install a C++ compiler.");
  if (lacksBrowser) console.log("Skipping the tests in a browser: install chromium, or name it in SVM_CHROMIUM.");
  if (lacksFirefox) console.log("Skipping the demo's tests in Firefox: install firefox-esr.");
  if (lacksGpu) console.log("Skipping the tests on a software GPU in Node: install chromium and libvulkan1.");
  if (lacksRedis) console.log("Skipping the searches across machines: install redis-server.");
  if (lacksLibsvm)
    console.log("Skipping the comparisons with LIBSVM: install svm-train, svm-predict and svm-scale (libsvm-tools).");
}
