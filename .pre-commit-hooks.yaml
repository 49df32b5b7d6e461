- &hook
  id: unrecurse
  name: no recursion in CUDA device code
  description: Lists recursive device functions and stale loops. Builds unrecurse, which needs LLVM 22.
  entry: unrecurse --check
  language: python
  files: \.(cu|cuh)$
  # One process lists a shared header's cycles once, and uses every core itself.
  require_serial: true

- <<: *hook
  id: unrecurse-check
  description: Lists recursive device functions and stale loops. Needs unrecurse on the PATH.
  language: system
