packages:
  - packages/*
  - apps/*

# Its binary comes in a package of its own, so the install script has nothing to do.
ignoredBuiltDependencies:
  - esbuild
