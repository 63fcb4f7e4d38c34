import { existsSync } from "node:fs";
import { lacksBrowser } from "./browser.js";

/** Chromium's software GPU, which every test uses, so that results don't depend on the machine's own. */
const driver = process.env.SVM_VULKAN_DRIVER ?? "/usr/lib/chromium/vk_swiftshader_icd.json";
const hasLoader = ["x86_64", "aarch64"].some((arch) => existsSync(`/usr/lib/${arch}-linux-gnu/libvulkan.so.1`));

export const lacksGpu = !process.env.SVM_TEST_ALL && (lacksBrowser || !existsSync(driver) || !hasLoader);

/** For this process and its children. Without a runtime folder, the Vulkan loader's layers print errors. */
export function useSoftwareGpu(env = process.env) {
  env.VK_DRIVER_FILES = driver;
  env.XDG_RUNTIME_DIR ??= "/tmp";
}

export const CHROMIUM_GPU_FLAGS = ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"];
