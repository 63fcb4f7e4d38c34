packages:
  - packages/*
  - apps/*

# Their binaries come in packages of their own, so the install scripts have nothing to do.
ignoredBuiltDependencies:
  - esbuild
  - msgpackr-extract
  - webgpu
