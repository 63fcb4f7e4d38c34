// Finds Node's functions on Windows.
//
// A DLL's imports name the file that has them. An addon that named node.exe would fail in Bun, Deno, Electron and a
// renamed Node. So this one imports none: the compiler calls each through a pointer, `__imp_` and its name, and the
// pointers are set here as the DLL is loaded.

#include <windows.h>

namespace {

FARPROC findInHost(const char* name) {
  // A program that embeds Node may have it as a library.
  const HMODULE library = GetModuleHandleW(L"libnode.dll");
  return GetProcAddress(library ? library : GetModuleHandleW(nullptr), name);
}

} // namespace

extern "C" {
#define SVM_IMPORT(name) FARPROC __imp_##name = findInHost(#name);
// scripts/compile.mjs writes this, with a line for each function of Node-API.
#include "node_api_functions.inc"
}
