packages:
  - packages/*
  - apps/*

# Their binaries come in packages of their own, so the install scripts have nothing to do.
ignoredBuiltDependencies:
  - esbuild
  - msgpackr-extract
  - webgpu

# Only the benchmark depends on it, so that an install from git can leave it out. @svm/gpu and the tests find it at the top.
autoInstallPeers: false
publicHoistPattern:
  - webgpu
