packages:
  - packages/*
  - apps/*
  - examples
onlyBuiltDependencies:
  - esbuild
ignoredBuiltDependencies:
  - core-js-pure
  - koffi
  - webgpu
peerDependencyRules:
  allowedVersions:
    h5wasm-plugins>h5wasm: '0.10'
