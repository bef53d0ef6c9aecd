packages:
  - packages/*
  - apps/*
onlyBuiltDependencies:
  - esbuild
ignoredBuiltDependencies:
  - koffi
  - webgpu
